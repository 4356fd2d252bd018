"""Files with several points a frame: other programs' exports, and tables of landmarks."""

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from trajsig_ros.errors import InputError
from trajsig_ros.settings.reading import ReadingSettings
from trajsig_ros.sources.selection import HAND_LANDMARKS
from trajsig_ros.tables.formats import read_file
from trajsig_ros.tables.points import main_track, tracks_in
from trajsig_ros.trajectory.recording import LAB_AXES

TIMES = np.arange(8) / 50
PATH = np.array([[0, 1, 3, 6, 8, 9, 7, 4], [80, 82, 85, 87, 86, 83, 81, 79], [3] * 7 + [4]]).T / 64
HAND = np.random.default_rng(0).integers(-64, 64, (21, 3)) / 128
OTHER = PATH + 0.5


def joined(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def frames(row_for, separator=","):
    return joined((row_for(i) for i in range(len(PATH))), separator)


def in_mm(i):
    return [*OTHER[i] * 1000, *PATH[i] * 1000]


VICON = (
    "Trajectories\n50\n,,Al:elbow,,,Al:wand,,\nFrame,Sub Frame,X,Y,Z,X,Y,Z\n,,mm,mm,mm,mm,mm,mm\n"
) + frames(lambda i: [i + 100, 0, *in_mm(i)])
DEVICES = "Devices\n1000\n,,Plate,,\nFrame,Sub Frame,Fx,Fy,Fz\n,,N,N,N\n" + "1,0,2,3,4\n" * 300
EXPORTS = {
    "motive.csv": (
        "Format Version,1.25,Take Name,x,Length Units,Millimeters,Coordinate Space,Global\n\n"
        + joined(
            [
                ["", "Type", *["Marker"] * 3, *["Rigid Body"] * 8],
                ["", "Name", *["elbow"] * 3, *["wand"] * 8],
                ["", "ID", *[2] * 3, *[1] * 8],
                ["", "", *["Position"] * 3, *["Rotation"] * 4, *["Position"] * 3, "Error"],
                ["Frame", "Time (Seconds)", *"XYZXYZWXYZ", ""],
            ]
        )
        + frames(lambda i: [i, TIMES[i], *in_mm(i)[:3], 0, 0, 0, 1, *in_mm(i)[3:], 0.1])
    ),
    "vicon.csv": VICON,
    "vicon_sections.csv": f"{DEVICES}\n{VICON}\n{DEVICES}",
    "take.trc": (
        "PathFileType\t4\t(X/Y/Z)\ttake.trc\nDataRate\tNumFrames\tUnits\n50\t8\tmm\n"
        "Frame#\tTime\telbow\t\t\twand\n\t\tX1\tY1\tZ1\tX2\tY2\tZ2\n\n"
        + frames(lambda i: [i + 1, TIMES[i], *in_mm(i), ""], "\t")
    ),
    "wide.csv": "t,elbow_x,elbow_y,elbow_z,wand_x,wand_y,wand_z\n"
    + frames(lambda i: [TIMES[i], *OTHER[i], *PATH[i]]),
    "long.csv": "time,marker,x,y,z\n"
    + "".join(
        frames(lambda i, n=name, p=path: [TIMES[i], n, *p[i]])
        for name, path in (("wand", PATH), ("elbow", OTHER), ("knee", OTHER))
    ),
}


@pytest.fixture
def read(tmp_path):
    def read(text, name="table.csv", point="", **options):
        if text is not None:
            (tmp_path / name).write_text(text)
        (recording,) = read_file(tmp_path / name, ReadingSettings(**options))
        return tracks_in(recording, point)

    return read


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_gives_the_named_point_in_metres_and_seconds_or_lists_the_choices(read, name):
    (track,) = read(EXPORTS[name], name, "wand")
    assert track.points[:, 0] == pytest.approx(PATH)
    assert track.stroke().times == pytest.approx(TIMES)
    assert track.axes == ("" if name in ("wide.csv", "long.csv") else LAB_AXES)
    for point in ("", "wnad"):
        with pytest.raises(InputError, match=r"--point .*elbow.*wand"):
            read(EXPORTS[name], name, point)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=150)
@given(st.sampled_from(list(EXPORTS)), st.integers(0, 600), st.integers(1, 80))
def test_an_export_with_a_piece_missing_gives_points_or_an_input_error(tmp_path, name, start, size):
    text = EXPORTS[name].replace("1,0,2,3,4\n" * 299, "")
    (tmp_path / name).write_text(text[:start] + text[start + size :])
    try:
        found = [tracks_in(one, "wand") for one in read_file(tmp_path / name, ReadingSettings())]
    except InputError:
        return
    assert all(track.points.ndim == 3 for tracks in found for track in tracks)


def test_deeplabcut_with_several_animals_and_an_unlikely_sample(read):
    head = [
        ["scorer", *["net"] * 6],
        ["individuals", *["ann"] * 3, *["bo"] * 3],
        ["bodyparts", *["paw"] * 6],
        ["coords", *["x", "y", "likelihood"] * 2],
    ]
    text = joined(head) + frames(lambda i: [i, 5, 5, 1, *PATH[i, :2], 0.1 if i == 3 else 0.9])
    (track,) = read(text, point="bo:paw", rate=50)
    seen = track.without_lost_samples()
    assert np.array_equal(seen.points[:, 0], np.delete(PATH[:, :2], 3, axis=0))
    assert seen.times == pytest.approx(np.delete(TIMES, 3))
    assert main_track(read(text, point="paw")).points[0, 0].tolist() == PATH[0, :2].tolist()


@pytest.mark.filterwarnings("ignore:No analog")
def test_c3d_gives_its_units_its_upward_axis_and_its_gaps(read, tmp_path):
    c3d = pytest.importorskip("c3d")
    writer = c3d.Writer(point_rate=50, point_units="mm  ")
    for i in range(len(PATH)):
        points = np.zeros((2, 5), np.float32)
        points[:, :3], points[1, 3] = np.reshape(in_mm(i), (2, 3)), -1 if i == 2 else 0
        writer.add_frames([(points, np.zeros((0, 0)))])
    writer.set_point_labels(["elbow", "wand"])
    writer.set_screen_axis("+X", "+Z")
    with (tmp_path / "take.c3d").open("wb") as file:
        writer.write(file)
    (track,) = read(None, "take.c3d", "wand")
    assert track.without_lost_samples().points[:, 0] == pytest.approx(np.delete(PATH, 2, axis=0))
    assert (track.axes, track.times[1]) == ("z_up", 0.02)
    with pytest.raises(InputError, match="damaged"):
        read("not C3D", "take.c3d")


def landmarks(row_for, count=21):
    return "".join(
        joined(row_for(i, j, PATH[i] + HAND[j]) for j in range(count)) for i in range(len(PATH))
    )


HANDS = {
    "numbered": "frame,landmark,x,y,z\n" + landmarks(lambda i, j, p: [i, j, *p]),
    "named": "t,joint,x,y,z\n" + landmarks(lambda i, j, p: [i / 9, HAND_LANDMARKS[j].upper(), *p]),
    "floats": "frame,landmark,x,y,z\n" + landmarks(lambda i, j, p: [i / 1, j / 1, *p]),
    "an id": "frame,id,x,y,z\n" + landmarks(lambda i, j, p: [i, j, *p]),
    "only times": "t,x,y,z\n" + landmarks(lambda i, j, p: [i / 9, *p]),
    "only frames": "x,y,z,Frame No\n" + landmarks(lambda i, j, p: [*p, i]),
    "no frames": "landmark_id,x,y,z\n" + landmarks(lambda i, j, p: [j, *p]),
    "wide": joined([[f"{a}{j}" for j in range(21) for a in "xyz"]])
    + frames(lambda i: (PATH[i] + HAND).ravel()),
    "wide and named": joined([[f"{n}_{a}" for n in HAND_LANDMARKS for a in "xyz"]])
    + frames(lambda i: (PATH[i] + HAND).ravel()),
}


@pytest.mark.parametrize("name", HANDS)
def test_21_landmarks_a_frame_are_a_hand(read, name):
    (hand,) = read(HANDS[name])
    assert np.array_equal(hand.points, PATH[:, None] + HAND)
    for point in ("8", "index_finger_tip"):
        assert np.array_equal(read(HANDS[name], point=point)[0].points[:, 0], PATH + HAND[8])


@pytest.mark.parametrize("column", ["hand", "note"])
def test_two_hands_are_two_tracks_even_when_one_comes_late(read, column):
    rows = [
        [i, side, j, *(PATH[i] * side + HAND[j])]
        for i in range(len(PATH))
        for side in (1, 0)[: 1 + (i > 1)]
        for j in range(21)
    ]
    tracks = read(f"frame,{column},landmark,x,y,z\n" + joined(rows))
    assert sorted(len(one.without_lost_samples().points) for one in tracks) == [6, 8]
    assert np.array_equal(main_track(tracks).points, PATH[:, None] + HAND)


def test_unnamed_rows_of_a_frame_are_never_a_path(read):
    text = "frame,x,y,z\n" + landmarks(lambda i, j, p: [i, *p], count=4)
    with pytest.raises(InputError, match="among 0, 1, 2, 3"):
        read(text)
    assert np.array_equal(read(text, point="2")[0].points[:, 0], PATH + HAND[2])
    with pytest.raises(InputError, match="3 to 4 rows"):
        read(text.rpartition("7,")[0].rpartition("\n")[0])


def test_a_coarse_clock_is_no_sign_of_several_points(read):
    path = np.linspace(0, 1, 40)[:, None] * [1, 2, 3]
    (track,) = read("t,x,y,z\n" + joined([i // 4 / 10, *p] for i, p in enumerate(path)))
    assert np.array_equal(track.points[:, 0], path)


def test_a_walking_bodys_wrist_is_taken_relative_to_its_shoulders(read):
    def body(i):
        joints = np.zeros((33, 3))
        joints[[11, 12, 15, 16]] = (0.25, 0, 0), (-0.25, 0, 0), (0.25, 0.5, 0), PATH[i]
        return joints + np.array([i, 0, 2])

    rows = ([i, j, *joint] for i in range(len(PATH)) for j, joint in enumerate(body(i)))
    text = "frame,landmark,x,y,z\n" + joined(rows)
    for point in ("", "16", "right_wrist"):
        assert np.array_equal(
            main_track(read(text, point=point)).points[:, 0], np.add(PATH, (0, 0, 2))
        )
