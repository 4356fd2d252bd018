import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation
from scipy.stats import special_ortho_group

from trajsig_ros.descriptors.rotations import (
    best_agreements,
    best_poses,
    best_rotations,
    best_yaws,
    principal_axes,
    turned_back,
)


@given(dimension=st.integers(2, 7), rank=st.integers(1, 7), seed=st.integers(0, 1000))
def test_best_rotations_agree_with_the_svd(dimension, rank, seed):
    rng = np.random.default_rng(seed)
    covariance = rng.normal(size=(dimension, rank)) @ rng.normal(size=(rank, dimension))
    strengths = np.linalg.svd(covariance)[1]
    strengths[-1] *= np.sign(np.linalg.det(covariance))
    (rotation,), (agreement,) = best_rotations(covariance[None])
    assert np.allclose(rotation @ rotation.T, np.eye(dimension), atol=0.01)
    assert np.linalg.det(rotation) > 0
    assert agreement == pytest.approx(strengths.sum(), abs=0.01)
    assert (rotation * covariance).sum() == pytest.approx(agreement, abs=0.01)


def test_a_turned_outline_is_found_and_turned_back():
    rng = np.random.default_rng(0)
    rotation = special_ortho_group.rvs(3, random_state=rng)
    seen = rng.normal(size=(2, 3, 32)).astype(np.float32)
    taught = (rotation.T @ seen).reshape(1, 6, 32).astype(np.float32)
    rotations, costs = best_poses(seen.reshape(6, 32), taught, 3)
    assert np.allclose(rotations[0], rotation, atol=0.01)
    assert costs[0] < 1e-3
    assert np.allclose(turned_back(taught, rotations)[0], seen.reshape(6, 32), atol=0.02)


@pytest.mark.parametrize("dimension", [2, 3, 4])
def test_the_quick_agreements_are_near_the_exact_ones(dimension):
    scales = 0.4 ** np.arange(dimension)  # strokes are mostly flat
    covariances = np.random.default_rng(1).normal(size=(200, dimension, dimension)) * scales
    errors = np.abs(best_agreements(covariances) / best_rotations(covariances)[1] - 1)
    assert np.quantile(errors, 0.9) < 0.01


@given(seed=st.integers(0, 1000))
def test_the_best_yaw_is_that_of_a_search(seed):
    covariance = np.random.default_rng(seed).normal(size=(3, 3))
    yaws = Rotation.from_rotvec(np.outer(np.linspace(-0.7, 0.7, 1401), (0, 1, 0))).as_matrix()
    agreements = (yaws * covariance).sum(axis=(1, 2))
    (rotation,), (agreement,) = best_yaws(covariance[None], 0.7)
    assert np.allclose(rotation, yaws[agreements.argmax()], atol=0.002)
    assert agreement == pytest.approx(agreements.max(), abs=1e-3)


@pytest.mark.parametrize("dimension", [2, 3, 6])
def test_principal_axes_agree_with_lapack(dimension):
    points = np.random.default_rng(dimension).normal(size=(33, dimension)).cumsum(axis=0)
    squares, axes = principal_axes(points - points.mean(axis=0))
    expected, vectors = np.linalg.eigh(np.cov(points.T) * 32)
    order = np.argsort(squares)
    assert np.allclose(squares[order], expected)
    assert np.allclose(np.abs(axes[order] @ vectors), np.eye(dimension), atol=1e-6)
