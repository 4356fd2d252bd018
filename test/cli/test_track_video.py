import csv
import io

import cv2
import numpy as np
import pytest
from filming import BLUE, HEIGHT, WIDTH, texture, wall, with_disc, with_person
from PIL import Image

from trajsig_ros.cli.main import main
from trajsig_ros.datasets.observations import observations_in
from trajsig_ros.replay import replay
from trajsig_ros.sources.observation import PointObservation
from trajsig_ros.tables.spreadsheets import write_csv
from trajsig_ros.tables.tracks import track_table

ROOM = texture()
XS = range(60, 260, 10)


def filmed(path, images):
    video = cv2.VideoWriter(str(path), cv2.VideoWriter_fourcc(*"MJPG"), 20, (WIDTH, HEIGHT))
    for image in images:
        video.write(image)
    video.release()
    return str(path)


def tracked(capsys, *arguments):
    assert main(["track", *map(str, arguments)]) == 0
    out, err = capsys.readouterr()
    return [WIDTH * float(row["x"]) for row in csv.DictReader(io.StringIO(out))], err


def test_of_two_markers_the_one_that_moves_is_written_and_drawn_in_green(tmp_path, capsys):
    room = with_disc(ROOM, (160, 40), 12)
    video = filmed(tmp_path / "take.avi", [with_disc(room, (x, 150), 10) for x in XS])
    xs, said = tracked(capsys, video, "--overlay", tmp_path / "seen.mp4")
    assert xs == pytest.approx(list(XS), abs=1)
    assert "never moved" not in said
    overlay = cv2.VideoCapture(str(tmp_path / "seen.mp4"))
    assert (overlay.get(cv2.CAP_PROP_FRAME_COUNT), overlay.get(cv2.CAP_PROP_FPS)) == (len(XS), 20)
    last = [overlay.read()[1] for _ in XS][-1].astype(int)
    rows, columns = np.nonzero(last[..., 1] - last[..., 2] > 100)
    assert (rows.mean(), columns.max()) == pytest.approx((150, XS[-1] + 14), abs=4)


@pytest.mark.parametrize(
    ("overlay", "cause"),
    [("take.avi", "would replace"), ("a.png", ".mp4"), ("no/a.mp4", "cannot write")],
)
def test_a_bad_overlay_is_refused_and_the_recording_is_kept(tmp_path, capsys, overlay, cause):
    video = filmed(tmp_path / "take.avi", [with_disc(ROOM, (90, 150))] * 3)
    before = (tmp_path / "take.avi").read_bytes()
    assert main(["track", video, "--overlay", str(tmp_path / overlay)]) == 1
    assert cause in capsys.readouterr().err
    assert (tmp_path / "take.avi").read_bytes() == before


def test_a_track_that_never_moved_or_was_mostly_lost_is_reported(tmp_path, capsys):
    still = filmed(tmp_path / "still.avi", [with_disc(ROOM, (90, 150))] * 10)
    assert "never moved" in tracked(capsys, still)[1]
    brief = [with_disc(ROOM, (x, 150)) for x in XS[:5]] + [ROOM] * 15
    assert "lost in 75% of the 20 frames" in tracked(capsys, filmed(tmp_path / "a.avi", brief))[1]


@pytest.mark.parametrize("box", ["45,135,30,30", "145,135,30,30@13", "145,135,30,30@0.65s"])
def test_a_box_in_any_frame_gives_the_whole_track(tmp_path, capsys, box):
    images = [ROOM * 0] * 3 + [with_disc(ROOM, (x, 150), 10, BLUE) for x in XS]
    video = filmed(tmp_path / "take.avi", images)
    assert tracked(capsys, video, "--marker-box", box)[0] == pytest.approx(list(XS), abs=1)
    assert main(["track", video, "--marker-box", "1,1,9,9@99"]) == 1
    assert "ends before" in capsys.readouterr().err


def test_a_gif_is_a_video(tmp_path, capsys):
    first, *rest = (Image.fromarray(with_disc(ROOM, (x, 150), 10)[..., ::-1]) for x in XS)
    first.save(tmp_path / "a.gif", save_all=True, append_images=rest, duration=50)
    assert tracked(capsys, tmp_path / "a.gif")[0] == pytest.approx(list(XS), abs=1)


@pytest.mark.parametrize(("shape", "frame"), [((21, 3), "video"), ((2,), "video"), ((3,), "map")])
def test_the_table_is_read_back_with_its_joints_and_its_axes(tmp_path, shape, frame):
    points = np.random.default_rng(0).random((12, *shape))
    written = [
        PointObservation(n * 50_000_000, frame, 0, one, optical=frame == "video")
        for n, one in enumerate(points)
    ]
    write_csv(tmp_path / "a.csv", *track_table(written))
    read = list(observations_in(tmp_path / "a.csv", {}))
    np.testing.assert_allclose([one.position for one in read], points)
    assert {(one.optical, one.frame) for one in read} == {
        (frame == "video", "map" * (frame == "map"))
    }


STROKE = np.r_[[0.0] * 20, (1 - np.cos(np.linspace(0, np.pi, 16))) / 2, [1.0] * 24]


def gestures(path, images):
    return [
        one.label or one.reason.partition(":")[0]
        for one in replay(filmed(path, images), "starter", rejected=True)
    ]


@pytest.mark.parametrize("room", [wall(), ROOM], ids=["blank wall", "room"])
def test_a_swipe_fires_and_a_step_aside_does_not(tmp_path, room):
    def person(step):
        return [with_person(room, 100 + step * s, (125 + 110 * s, 120), True) for s in STROKE]

    assert gestures(tmp_path / "swipe.avi", person(20)) == ["swipe_left"]
    assert gestures(tmp_path / "step.avi", person(110)) == ["body_moved"]


def test_a_swipe_fires_while_a_second_marker_fidgets(tmp_path):
    images = [
        with_disc(
            with_disc(ROOM, (260 + 5 * np.sin(n / 2), 60 + 4 * np.cos(n / 3))), (90 + 110 * s, 150)
        )
        for n, s in enumerate(STROKE)
    ]
    fired = replay(filmed(tmp_path / "a.avi", images), "starter")
    assert [one.label for one in fired] == ["swipe_left"]
