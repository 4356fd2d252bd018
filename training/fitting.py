"""What the two training scripts share: their options, the perceptron, and how it is saved."""

import argparse
import itertools
from pathlib import Path

import numpy as np
import torch


def options(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder with trajectories/ and skeletons/")
    parser.add_argument("--seed", type=int, default=0)
    return parser


def perceptron(*widths: int) -> torch.nn.Sequential:
    layers = []
    for inputs, outputs in itertools.pairwise(widths):
        layers += [torch.nn.Linear(inputs, outputs), torch.nn.ReLU()]
    return torch.nn.Sequential(*layers[:-1])


def fit(model, loss_of_batch, steps: int, rate: float = 3e-3, decay: float = 0.05) -> None:
    """AdamW with one cycle of the learning rate. `loss_of_batch` draws a batch by itself."""
    optimiser = torch.optim.AdamW(model.parameters(), rate, weight_decay=decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, steps, pct_start=0.1)
    losses = []
    for step in range(steps):
        with torch.autocast("cpu", torch.bfloat16):
            loss = loss_of_batch()
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if (step + 1) % max(steps // 5, 1) == 0:
            print(f"step {step + 1}: loss {np.mean(losses):.4f}", flush=True)
            losses.clear()


def loaded(path: Path) -> torch.nn.Sequential:
    with np.load(path) as arrays:
        weights = [arrays[f"weight{n}"] for n in range(len(arrays.files) // 2)]
        model = perceptron(len(weights[0]), *(weight.shape[1] for weight in weights))
        for n, layer in enumerate(model[::2]):
            layer.weight.data = torch.from_numpy(weights[n].T.copy()).float()
            layer.bias.data = torch.from_numpy(arrays[f"bias{n}"]).float()
    return model


def save(model, path: Path) -> None:
    arrays = {}
    for n, layer in enumerate(one for one in model if isinstance(one, torch.nn.Linear)):
        arrays[f"weight{n}"] = np.ascontiguousarray(layer.weight.detach().numpy().T, np.float16)
        arrays[f"bias{n}"] = layer.bias.detach().numpy().astype(np.float16)
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(path, **arrays)
