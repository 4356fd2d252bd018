"""Describe a held shape by two codes that are the same for a left and a right hand.

training/hand_shapes.py makes the network's weights. It knows no shapes by name.
"""

from pathlib import Path

import numpy as np

from trajsig_ros.recognition.hand.encoder import CODE_SIZE, linear, relu_layer, weights_in
from trajsig_ros.recognition.hand.frames import ALONG, PAIRS, frames_from, hand_length
from trajsig_ros.trajectory.arrays import Array, kernel

SHAPE_WEIGHTS = Path(__file__).with_name("shapes.npz")
SHAPE_FEATURES = len(PAIRS) + 2 * 63

# A shape's description is one row: its two codes, and how far its thumb and its fingers reach to
# the right, which the codes ignore.
SIDE = slice(2 * CODE_SIZE, 2 * CODE_SIZE + 2)


@kernel
def shape_features(hands: Array) -> Array:
    """(n, 21, 3) joints as (n, 2, SHAPE_FEATURES): of each hand, and of its mirror image.

    They are the distances between joints, each joint's place, and each bone's direction.
    """
    features = np.zeros((len(hands), 2, SHAPE_FEATURES), np.float32)
    frames = frames_from(hands)
    for n, hand in enumerate(hands):
        row, length = features[n, 0], hand_length(hand)
        row[:ALONG] = 4 * (frames[n, :ALONG] - 0.45)
        for joint in range(1, 21):
            bone = hand[joint] - hand[0 if joint % 4 == 1 else joint - 1]
            at = ALONG + 6 * joint
            row[at : at + 3] = 3 * (hand[joint] - hand[9]) / length
            row[at + 3 : at + 6] = bone / (np.sqrt((bone * bone).sum()) + 0.02 * length)
        features[n, 1] = row
        features[n, 1, ALONG::3] *= -1
    return features


def shapes_from(hands: Array) -> Array:
    """A description of each of (n, 21, 3) hands."""
    weights, features = weights_in(SHAPE_WEIGHTS), shape_features(np.ascontiguousarray(hands))
    hidden = relu_layer(weights, "first", features)
    hidden = relu_layer(weights, "second", hidden).sum(axis=1)
    codes = linear(weights, "last", hidden).reshape(len(hands), 2, CODE_SIZE)
    codes /= np.linalg.norm(codes, axis=2, keepdims=True)
    # The places of the thumb's and the index finger's tip, from the middle knuckle.
    side = features[:, 0, [ALONG + 6 * 4, ALONG + 6 * 8]]
    return np.hstack([codes.reshape(len(hands), -1), side])
