import numpy as np
import pytest
from filming import Film, wall, with_disc
from hypothesis import given
from hypothesis import strategies as st

from trajsig_ros.errors import InputError
from trajsig_ros.marker.colour import NAMED, box_from, colour_from, colour_in

# As CSS and OpenCV users write them, in BGR.
USUAL = {
    "red": [(0, 0, 255), (40, 20, 200), (30, 50, 220)],
    "orange": [(0, 165, 255), (0, 128, 255), (20, 110, 240)],
    "yellow": [(0, 255, 255), (0, 215, 255), (60, 220, 230)],
    "green": [(0, 255, 0), (0, 128, 0), (80, 180, 40)],
    "cyan": [(255, 255, 0)],
    "blue": [(255, 0, 0), (200, 90, 20)],
    "purple": [(128, 0, 128), (240, 32, 160)],
    "magenta": [(255, 0, 255)],
    "pink": [(180, 105, 255), (215, 150, 255), (147, 20, 255)],
}


@pytest.mark.parametrize(("name", "bgr"), [(n, bgr) for n, some in USUAL.items() for bgr in some])
def test_a_name_finds_the_usual_shades_on_both_sides_of_reds_wrap(name, bgr):
    assert Film(marker=name).error(with_disc(wall(), (90, 70), 9, bgr), (90, 70)) < 0.5


@pytest.mark.parametrize("name", ["red", "yellow", "green", "blue"])
def test_a_name_ignores_other_colours_and_skin(name):
    others = [some[0] for other, some in USUAL.items() if other != name]
    image = wall()
    for place, bgr in enumerate([*others, (140, 170, 225), (60, 85, 140)]):
        image = with_disc(image, (20 + 30 * place, 100), 9, bgr)
    assert Film(marker=name).position(image) is None


@given(st.integers(0, 359), st.integers(40, 100), st.integers(50, 100))
def test_a_learnt_colour_is_text_that_finds_the_marker_again(hue, saturation, value):
    bgr = colour_from(f"hsv({hue},{saturation},{value})").bgr
    image = with_disc(wall(), (90, 70), 9, bgr)
    learnt = colour_in(image, (70, 50, 40, 40))
    assert abs((learnt.hue - hue + 180) % 360 - 180) <= 2
    assert Film(marker=learnt.text).error(image, (90, 70)) < 0.5


def test_a_loose_box_learns_the_marker_and_not_a_vivid_wall():
    image = with_disc(np.full_like(wall(), (255, 60, 0)), (90, 70), 8, (30, 200, 200))
    assert colour_in(image, (70, 50, 40, 40)).resembles(NAMED["yellow"])


@pytest.mark.parametrize(
    ("box", "cause"),
    [((5, 5, 20, 20), "only grey"), ((400, 0, 9, 9), "no pixel"), ((-30, 0, 9, 9), "no pixel")],
)
def test_a_useless_box_is_refused(box, cause):
    with pytest.raises(InputError, match=cause):
        colour_in(wall(), box)


def test_colours_and_boxes_are_read_as_people_type_them():
    assert colour_from(" Yellow ") == NAMED["yellow"]
    assert colour_from("#FF0000").hue == colour_from("hsv(0, 100%, 100%)").hue == 0
    assert box_from("1, 2, 3 4") == ((1, 2, 3, 4), 0, 0)
    assert box_from("1,2,3,4@45")[1:] == (45, 0)
    assert box_from("1,2,3,4 @1.5s")[1:] == (0, 1.5)


@pytest.mark.parametrize("text", ["", "white", "#808080", "hsv(400,50,50)", "yelow"])
def test_an_unusable_colour_is_refused(text):
    with pytest.raises(InputError, match=r"must be one of|grey"):
        colour_from(text)
