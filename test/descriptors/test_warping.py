import numpy as np
import pytest
from curve_samples import planar_shapes, winding
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from trajsig_ros.descriptors.signature import approximate_signature
from trajsig_ros.descriptors.warping import (
    MAX_WARPED_ROWS,
    NO_SKIP,
    packed_series,
    printed_terms,
    warp,
    warped_distances,
)
from trajsig_ros.errors import InputError

LENGTHS = st.integers(1, 12)


def rows(count, seed):
    return np.random.default_rng([count, seed]).normal(size=(count, 4))


def eq_30(first, second):
    def rooted(signature):
        return np.where([0, 1, 0, 1], np.sign(signature) * np.abs(signature) ** 0.5, signature)

    a, b = rooted(first), rooted(second)
    sizes = np.outer(np.linalg.norm(a, axis=1), np.linalg.norm(b, axis=1))
    return cdist(a[:, :2], b[:, :2]) * cdist(a[:, 2:], b[:, 2:]) / sizes


def eq_35(costs):
    u = np.full(np.add(costs.shape, 1), np.inf)
    u[0, 0] = 0
    for (p, q), cost in np.ndenumerate(costs):
        u[p + 1, q + 1] = min(u[p, q], u[p + 1, q], u[p, q + 1]) + cost
    return u[-1, -1]


def printed_distance(first, second):
    terms = (printed_terms(approximate_signature(points)) for points in (first, second))
    return warp(*terms, printed=True).distance


@given(LENGTHS, LENGTHS, st.booleans())
def test_distance_and_path_follow_the_equations(p, q, printed):
    first, second = rows(p, 0), rows(q, 1)
    costs = eq_30(first, second) if printed else cdist(first, second)
    series = map(printed_terms, (first, second)) if printed else (first, second)
    distance, path = warp(*series, printed=printed)
    assert distance == pytest.approx(eq_35(costs))
    assert costs[tuple(path.T)].sum() == pytest.approx(distance)
    assert path[[0, -1]].tolist() == [[0, 0], [p - 1, q - 1]]
    assert set(map(tuple, np.diff(path, axis=0))) <= {(0, 1), (1, 0), (1, 1)}


@given(LENGTHS, LENGTHS, st.floats(0, 3))
def test_open_ends_find_the_best_part_at_its_price(p, q, skip):
    first, second = rows(p, 0), rows(q, 1)
    costs = cdist(first, second)
    parts = [(a, b) for a in range(q) for b in range(a + 1, q + 1)]
    distance, path = warp(first, second, skip=skip)
    left_out = q - 1 - np.ptp(path[:, 1])
    assert distance == pytest.approx(
        min(eq_35(costs[:, a:b]) + (q - b + a) * skip for a, b in parts)
    )
    assert costs[tuple(path.T)].sum() + left_out * skip == pytest.approx(distance)


def test_an_occluded_signature_is_found_within_the_whole():
    whole = winding(1, count=183)
    part = printed_terms(approximate_signature(whole[32:120]))[3:-3]
    distance, path = warp(part, printed_terms(approximate_signature(whole)), printed=True, skip=0)
    assert distance == pytest.approx(0, abs=1e-9)
    assert path[[0, -1], 1].tolist() == [35, 116]


@pytest.mark.parametrize("skip", [NO_SKIP, 0.5])
def test_many_templates_give_the_distances_of_pairs(skip):
    query, templates = rows(9, 0), [rows(count, 1) for count in (1, 30, 7)]
    np.testing.assert_allclose(
        warped_distances(query, packed_series(templates), skip=skip),
        [warp(query, template, skip=skip).distance for template in templates],
    )


def test_the_printed_cost_is_blind_in_a_plane_but_not_in_2d():
    space, flat = planar_shapes(), planar_shapes(dimension=2)
    assert printed_distance(space["circle"], space["eight"]) == 0
    assert printed_distance(flat["circle"], flat["eight"]) > 10


def test_the_printed_cost_bears_scaling_only_of_both_curves():
    first, second = winding(1), winding(2)
    assert printed_distance(3 * first, 3 * second) == pytest.approx(printed_distance(first, second))
    assert printed_distance(first, 3 * first) > 10


@pytest.mark.parametrize(
    ("first", "printed", "cause"),
    [
        (np.ones((5, 2)), False, "shapes"),
        (np.ones((0, 4)), False, "shapes"),
        (np.ones((5, 4)), True, "printed_terms"),
        (np.full((5, 4), np.nan), False, "NaN"),
        (np.ones((MAX_WARPED_ROWS + 1, 4)), False, "resample"),
    ],
)
def test_bad_series_are_named(first, printed, cause):
    with pytest.raises(InputError, match=cause):
        warp(first, rows(5, 0), printed=printed)
