"""Train the two networks for a hand's motions. It needs PyTorch, and takes about six minutes.

SHREC'17's first twelve people are always left out. With --half, so are half of SHREC'21's streams,
on which benchmarks/hand_gestures.py then measures the weights.
"""

import argparse
import tempfile
from pathlib import Path

import hand_encoder
import hand_recordings
import hand_spotter
import numpy as np
import torch
from hand_encoder import real_pools, save, train

from trajsig_ros.recognition.hand import candidates, encoder


def pretrained(data):
    """An encoder that has not seen SHREC'21, and its sources."""
    torch.manual_seed(0)
    rng, network = np.random.default_rng(0), hand_encoder.Encoder()
    invented = [hand_encoder.invented_pool(rng) for _ in range(1600)]
    real = real_pools(hand_encoder.shrec17_pool, hand_recordings.shrec17(data), 8, rng)
    sources = [invented, invented, invented, real]
    train(network, sources, 5000, 3e-3, rng)
    return network, sources


def finish(network, sources, streams, out):
    torch.manual_seed(1)
    rng = np.random.default_rng(1)
    final = out / "encoder.npz"
    real, invented = hand_spotter.Lessons(), hand_spotter.Lessons()
    with tempfile.TemporaryDirectory() as folder:
        unacquainted = Path(folder) / "encoder.npz"
        save(network, unacquainted)
        pools = real_pools(hand_encoder.shrec21_pool, streams, 40, rng)
        train(network, [*sources, pools], 1500, 1e-3, rng)
        save(network, final)
        for weights in (unacquainted, final, final, unacquainted, final):
            encoder.MOTION_WEIGHTS = weights
            hand_spotter.add_real(real, streams, rng)
    for _ in range(300):
        hand_spotter.add_invented(invented, rng)
    judge = hand_spotter.fitted([real.tensors(), invented.tensors()], rng)
    save(judge, out / candidates.CANDIDATE_WEIGHTS.name)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--half", action="store_true")
    parser.add_argument("--out", type=Path, default=encoder.MOTION_WEIGHTS.parent, help="a folder")
    args = parser.parse_args()
    torch.set_num_threads(1)
    args.out.mkdir(parents=True, exist_ok=True)
    streams = hand_recordings.shrec21(args.data, half=args.half)
    finish(*pretrained(args.data), streams, args.out)


if __name__ == "__main__":
    main()
