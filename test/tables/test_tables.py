import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from trajsig_ros.errors import InputError
from trajsig_ros.recognition.library import Example
from trajsig_ros.settings.reading import ReadingSettings
from trajsig_ros.tables import text as table_text
from trajsig_ros.tables.examples import export_csv
from trajsig_ros.tables.strokes import read_table
from trajsig_ros.trajectory import recording
from trajsig_ros.trajectory.stroke import stroke_from

TIMES = np.arange(6) * 0.04
POINTS = (
    np.array([[0.5, -0.25, 1.5]])
    + np.array([[0, 1, 4, 9, 7, 2], [3, 1, 0, 2, 5, 9], [0, 0, 1, 1, 2, 1]]).T / 8
)
EPOCH = 1_700_000_000


def rows(pattern, start=0.0):
    lines = []
    for i, (t, (x, y, z)) in enumerate(zip(TIMES + start, POINTS, strict=True)):
        whole = {"ms": round(t * 1e3), "ns": round(t * 1e9)}
        lines.append(
            pattern.format(i=i, t=t, x=x, y=y, z=z, mx=x * 1e3, my=y * 1e3, mz=z * 1e3, **whole)
        )
    return "\n".join(lines) + "\n"


PLAIN = rows("{t},{x},{y},{z}")
DECIMAL_COMMAS = rows("{t};{x};{y};{z}").replace(".", ",")
SAME_STROKE = {
    "plain": "t,x,y,z\n" + PLAIN,
    "windows": "\ufeff" + ("t,x,y,z\n" + PLAIN).replace("\n", "\r\n"),
    "old mac": ("t,x,y,z\n" + PLAIN).replace("\n", "\r"),
    "semicolons and decimal commas": "sep=;\nt;x;y;z\n" + DECIMAL_COMMAS,
    "tabs and decimal commas": ("t;x;y;z\n" + DECIMAL_COMMAS).replace(";", "\t"),
    "quoted": '"t","x","y","z"\n' + rows('"{t}","{x}","{y}","{z}"'),
    "aligned with spaces": "# time   x  y  z\n" + rows("  {t}   {x}  {y} {z}"),
    "titles": "Plot of x and y,,,\nRate,30,Frames,6\n\nt,x,y,z\n" + PLAIN + ",,,\n# end\n",
    "any order and case": " Z ,Note,TIME,Y,X,\n" + rows("{z},fine,{t},{y},{x},"),
    "units in names": "Time (ms),PosX [mm],PosY [mm],PosZ [mm]\n" + rows("{ms},{mx},{my},{mz}"),
    "units row": "t,x,y,z\nms,mm,mm,mm\n" + rows("{ms},{mx},{my},{mz}"),
    "milliseconds": "t,x,y,z\n" + rows("{ms},{x},{y},{z}"),
    "nanoseconds": "timestamp,x,y,z\n" + rows("{ns},{x},{y},{z}", EPOCH),
    "dates": "time,x,y,z\n" + rows("2024-03-01T10:00:{t:06.3f}+01:00,{x},{y},{z}"),
    "numbered rows": "id,t,x,y,z\n" + rows("{i},{t},{x},{y},{z}"),
    "velocities too": "t,x,y,z,vx,vy,vz,acc_x,acc_y\n" + rows("{t},{x},{y},{z},1,2,3,4,5"),
    "newest first": "t,x,y,z\n" + "\n".join(PLAIN.splitlines()[::-1]),
    "minus sign": "t,x,y,z\n" + PLAIN.replace("-", "\N{MINUS SIGN}"),
    "no header": PLAIN,
    "no header, title": "My recording\n" + DECIMAL_COMMAS,
    "no header, time last": rows("{x},{y},{z},{t}"),
    "tum": rows("{t} {x} {y} {z} 0 0 0 1", EPOCH),
    "rostopic point": "%time,field.header.seq,field.header.stamp,field.header.frame_id,"
    "field.point.x,field.point.y,field.point.z\n"
    + rows("17{i}{i},{i},{ns},cam,{x},{y},{z}", EPOCH),
    "rostopic without stamps": "%time,field.header.stamp,field.x,field.y,field.z\n"
    + rows("{ns},0,{x},{y},{z}", EPOCH),
    "pose with a split stamp": "header.stamp.sec,header.stamp.nanosec,pose.position.x,"
    "pose.position.y,pose.position.z,pose.orientation.x,pose.orientation.y,pose.orientation.z,"
    "pose.orientation.w\n" + rows("1700000000,{ns},{x},{y},{z},0,0,0,1"),
    "ros2 topic echo": rows("1700000000,{ns},cam,{x},{y},{z}"),
}


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_table(path, ReadingSettings(**options))

    return read


@pytest.mark.parametrize("name", SAME_STROKE)
def test_a_table_as_people_save_it_gives_the_clean_stroke(read, name):
    (found,) = read(SAME_STROKE[name])
    assert np.array_equal(found.points[:, 0], POINTS)
    assert found.stroke().times == pytest.approx(TIMES, abs=1e-6)
    assert found.label is None


@pytest.mark.parametrize(
    "text",
    ["x,y,z\n" + rows("{x},{y},{z}"), rows("{x} {y} {z}"), "t,x,y,z\n" + rows("{i},{x},{y},{z}")],
)
def test_without_a_clock_there_are_no_times(read, text):
    (found,) = read(text)
    assert np.array_equal(found.points[:, 0], POINTS)
    assert found.times is None


def test_a_column_without_values_is_no_axis(read):
    (found,) = read("t,x,y,z\n" + rows("{t},{x},{y},"))
    assert np.array_equal(found.points[:, 0], POINTS[:, :2])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("t,x,y,z\n", "no rows"),
        ("".join(f"{i % 3},{i % 2},{8 * i * i}\n" for i in range(6)), "--columns"),
        ('t,x,y,z,note\n0,1,2,3,"open\n' + PLAIN, "quotation marks"),
        ("t,x,y,z\n#DIV/0!,1,2,3\n" + PLAIN, "line 2: t is"),
        ("t,x,y,z\n" + PLAIN + "0.3,1,2", "line 8 has 3 cells"),
        ("t,x,y,z\n" + PLAIN + "0.3,1,two,3", "line 8: y is 'two'"),
        ("t,x,y,z\n" + DECIMAL_COMMAS.replace(";", ","), "line 2 has 8 cells"),
        ("t\tx\ty\n" + rows("1,00{i}\t{i}\t{i}"), "thousands"),
        ("t;x;y\n" + rows("1.00{i};0,{i};{i}"), "thousands"),
        (rows("{t},{x},{y}"), "--columns"),
        (rows("{x},{y},{z},{x},{y},{z}"), "--columns"),
        ("t,a,b,c\n" + PLAIN, "--columns"),
        ("x,y,x,y\n" + PLAIN, "two columns"),
        (("t,x,y,z\n" + PLAIN).encode("utf-16"), "--text-encoding"),
    ],
)
def test_an_unclear_table_is_refused_with_the_cause(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_options_settle_what_a_table_leaves_open(read):
    text = "a;b;c;d\n" + rows("{i};{x};9;{y}")
    (found,) = read(text.encode("utf-16"), columns="t,x,-,y", time_unit="s", text_encoding="utf-16")
    assert np.array_equal(found.points[:, 0], POINTS[:, :2])
    assert np.array_equal(found.times, np.arange(6))


@pytest.mark.parametrize(
    "text",
    [
        "t,x,y,z,x2,y2,z2\n" + rows("{t},{x},{y},{z},{z},{y},{x}"),
        "right_x,right_y,right_z,t,left_x,left_y,left_z\n" + rows("{z},{y},{x},{t},{x},{y},{z}"),
        "t,hand,x,y,z\n" + rows("{t},right,{z},{y},{x}\n{t},left,{x},{y},{z}"),
    ],
)
def test_two_markers(read, text):
    (found,) = read(text)
    assert np.array_equal(found.points, np.stack([POINTS, POINTS[:, ::-1]], axis=1))


@pytest.mark.parametrize(
    "text",
    [
        "label,t,x,y,z\n"
        + "".join(rows(f"{label},{{t}},{{x}},{{y}},{{z}}") for label in ("#1", "#1", "b")),
        "Gesture,t,x,y,z\n"
        + "".join(
            rows(f"{label},{{t}},{{x}},{{y}},{{z}}", 5 * i)
            for i, label in enumerate(("#1", "#1", "b"))
        ),
        "stroke_id,class,x,y,z\n"
        + "".join(rows(key + ",{x},{y},{z}") for key in ("1,#1", "2,#1", "1,b")),
        "take,label,t,x,y,z\n"
        + rows("1,#1,{t},{x},{y},{z}\n2,#1,{t},{x},{y},{z}\n3,b,{t},{x},{y},{z}"),
    ],
)
def test_many_labelled_strokes_in_one_file(read, text):
    found = read(text)
    assert [one.label for one in found] == ["#1", "#1", "b"]
    assert all(np.array_equal(one.points[:, 0], POINTS) for one in found)


def test_a_clock_that_jumps_within_a_labelled_stroke_does_not_part_it(read):
    text = "stroke,label,t,x,y,z\n" + rows("1,a,{t},{x},{y},{z}", 9) + rows("1,a,{t},{x},{y},{z}")
    assert [len(one.points) for one in read(text)] == [12]


def test_a_label_on_a_strokes_first_row_names_all_of_it(read):
    text = "stroke,label,x,y\n1,a,0,0\n" + rows("1,,{x},{y}") + "2,b,0,0\n" + rows("2,,{x},{y}")
    assert [(one.label, len(one.points)) for one in read(text)] == [("a", 7), ("b", 7)]


def test_files_joined_end_to_end_are_separate_strokes(read):
    assert [len(one.points) for one in read(SAME_STROKE["plain"] * 2)] == [6, 6]


def test_rows_without_a_label_make_the_table_a_stream(read):
    parts = (rows(f"{{t}},{{x}},{{y}},{label}", i) for i, label in enumerate(["", "a", "", "a"]))
    (stream,) = read("t,x,y,label\n" + "".join(parts))
    assert stream.marks == [("a", 1, 1.2), ("a", 3, 3.2)]
    assert [len(one.points) for one in stream.strokes()] == [6, 6]


@pytest.mark.parametrize(
    ("module", "limit"), [(recording, "MAX_FILE_BYTES"), (table_text, "MAX_ROWS")]
)
def test_a_table_past_a_limit_is_refused(read, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 5)
    with pytest.raises(InputError, match="split it"):
        read(SAME_STROKE["plain"])


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    labels=st.lists(
        st.none()
        | st.sampled_from(["=1+1", "'=x", "-", "左", 'a,"b"\nc', "x", "1"])
        | st.text().filter(lambda text: "\0" not in text).map(str.strip).filter(bool),
        min_size=1,
        max_size=3,
    ),
    points=arrays(
        float,
        st.tuples(st.just(5), st.integers(1, 3), st.integers(2, 12)),
        elements=st.floats(-1e9, 1e9),
    ),
    timed=st.booleans(),
)
def test_an_export_reads_back_exactly(tmp_path, labels, points, timed):
    stroke = stroke_from(points, np.arange(5) / 3 if timed else None)
    export_csv([Example(label, stroke) for label in labels], tmp_path / "export.csv")
    found = read_table(tmp_path / "export.csv", ReadingSettings())
    assert [one.label for one in found] == labels
    assert all(np.array_equal(one.points, points) for one in found)
    assert all(np.array_equal(one.times, stroke.times) for one in found)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=150)
@given(
    st.lists(st.sampled_from([*'txy,,,;\t \n\n\n"#1120.-:', "label", "hand", "t,x,y\n", "1,2,3\n"]))
)
def test_any_text_gives_strokes_or_an_input_error(read, pieces):
    try:
        found = read("".join(pieces))
    except InputError:
        return
    assert all(one.points.ndim == 3 for one in found)


def test_named_columns_may_be_followed_by_others(read):
    (found,) = read(rows("{t},{x},{y},{z},7,8,nine"), columns="t,x,y,z")
    assert np.array_equal(found.points[:, 0], POINTS)


@pytest.mark.parametrize("word", ["Total", "MEAN:", ",Sum"])
def test_a_row_of_totals_is_no_stroke_but_a_gesture_may_have_that_name(read, word):
    body = rows("mean,{t},{x},{y}") + rows("b,{t},{x},{y}")
    found = read(f"label,t,x,y\n{body}" + ",".join([*word.split(","), "9", "9", "9"][:4]))
    assert [(one.label, len(one.points)) for one in found] == [("mean", 6), ("b", 6)]


def test_the_limit_on_strokes_is_exact(read, monkeypatch):
    text = "stroke,x,y\n" + "".join(rows(f"{number},{{x}},{{y}}") for number in range(3))
    monkeypatch.setattr(recording, "MAX_STROKES", 3)
    assert len(read(text)) == 3
    monkeypatch.setattr(recording, "MAX_STROKES", 2)
    with pytest.raises(InputError, match="more than 2 strokes"):
        read(text)


@pytest.mark.parametrize(
    ("text", "name"), [('[\n {"x": 1, "y": 2}]', "JSON"), ('<?xml version="1.0"?>\n<a/>', "XML")]
)
def test_markup_under_another_suffix_is_named(read, text, name):
    with pytest.raises(InputError, match=name):
        read(text)
