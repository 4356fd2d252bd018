import pytest

from trajsig_ros.errors import InputError
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.presets import read_preset
from trajsig_ros.sources.topics import find_sensors, rectified_by_name


def graph(prefix, names):
    def kind(name):
        if name.endswith("info"):
            return "sensor_msgs/msg/CameraInfo"
        if name.endswith(("position", "pose")):
            return f"geometry_msgs/msg/{'Pose' if name.endswith('pose') else 'Point'}Stamped"
        return f"sensor_msgs/msg/{'Compressed' * ('/compressed' in name)}Image"

    return {prefix + name: kind(name) for name in names.split()}


def transports(names):
    return " ".join(f"{name} {name}/compressed {name}/compressedDepth" for name in names.split())


KINECT2 = " ".join(
    f"{size}/{name}"
    for size in ("sd", "qhd", "hd")
    for name in "image_color image_color_rect image_mono_rect image_depth_rect camera_info".split()  # noqa: SIM905
)
# The prefix; what must be chosen, with its CameraInfo; what else the driver offers; `rectified`.
DRIVERS = {
    "RealSense": (
        "/camera/camera/",
        "color/image_raw aligned_depth_to_color/image_raw "
        "color/camera_info aligned_depth_to_color/camera_info",
        transports("color/image_raw aligned_depth_to_color/image_raw depth/image_rect_raw")
        + " depth/camera_info infra1/image_rect_raw aligned_depth_to_infra1/image_raw",
        "never",
    ),
    "Azure Kinect": (
        "/",
        "rgb/image_raw depth_to_rgb/image_raw rgb/camera_info depth_to_rgb/camera_info",
        "depth/image_raw rgb_to_depth/image_raw ir/image_raw body_index_map/image_raw",
        "never",
    ),
    "OpenNI 2": (
        "/camera/",
        "rgb/image_raw depth/image_raw rgb/camera_info depth/camera_info",
        "depth/image ir/image_raw projector/camera_info",
        "never",
    ),
    "OpenNI, registered": (
        "/camera/",
        "rgb/image_raw depth_registered/image_raw rgb/camera_info depth_registered/camera_info",
        "depth/image_raw depth/image_rect rgb/image_mono",
        "never",
    ),
    "Kinect 2": (
        "/kinect2/",
        "qhd/image_color_rect qhd/image_depth_rect qhd/camera_info qhd/camera_info",
        KINECT2 + " sd/image_depth sd/image_ir",
        "always",
    ),
    "ZED 5.1": (
        "/zed/zed_node/",
        "rgb/color/rect/image depth/depth_registered rgb/color/rect/camera_info depth/camera_info",
        "rgb/color/raw/image rgb/gray/rect/image left/color/rect/image right/color/rect/image "
        "stereo/color/rect/image confidence/confidence_map",
        "always",
    ),
    "earlier ZED": (
        "/zed/zed_node/",
        "rgb/image_rect_color depth/depth_registered rgb/camera_info depth/camera_info",
        "rgb_raw/image_raw_color left/image_rect_color right/image_rect_color "
        "stereo/image_rect_color stereo_raw/image_raw_color rgb_gray/image_rect_gray",
        "always",
    ),
    "OAK": (
        "/oak/",
        "rgb/image_raw stereo/image_raw rgb/camera_info stereo/camera_info",
        "left/image_raw right/image_raw rgb/image_rect rgb/preview/image_raw",
        "never",
    ),
    "stereo_image_proc": (
        "/stereo/",
        "left/image_rect_color right/image_rect_color left/camera_info right/camera_info",
        " ".join(f"{a}/image_{b}" for a in ("left", "right") for b in ("raw", "rect", "color")),
        "always",
    ),
    "a raw stereo pair": (
        "/stereo/",
        "left/image_raw right/image_raw left/camera_info right/camera_info",
        "",
        "never",
    ),
    "compressed only": (
        "/depth_camera/",
        "color/image_raw/compressed depth/image_raw/compressedDepth "
        "color/camera_info depth/camera_info",
        "depth/image_raw/compressed color/image_raw/compressedDepth",
        "never",
    ),
    "flat names": ("/", "color depth color_info depth_info", "", "auto"),
    "webcam": ("/", "image_raw camera_info", transports("image_raw") + " trajsig/debug", "never"),
}


@pytest.mark.parametrize("driver", DRIVERS)
def test_each_drivers_topics_are_found(driver):
    prefix, wanted, others, rectified = DRIVERS[driver]
    sensors = find_sensors(graph(prefix, f"{others} {wanted}"))
    assert [*sensors.streams, *sensors.infos] == [prefix + name for name in wanted.split()]
    assert rectified_by_name(Config().tracking, sensors.streams[0]).rectified == rectified


def test_the_source_can_be_asked_for():
    topics = graph(DRIVERS["earlier ZED"][0], " ".join(DRIVERS["earlier ZED"][1:3]))
    topics |= graph("/zed/zed_node/", "left/camera_info right/camera_info")
    assert "left" in find_sensors(topics, Config.of({"source": "stereo"})).streams[0]
    assert find_sensors(topics, Config.of({"source": "mono"})).streams == (
        "/zed/zed_node/rgb/image_rect_color",
    )
    with pytest.raises(InputError, match="points, poses, markers or TF among /zed"):
        find_sensors(topics, Config.of({"source": "points"}))


def test_two_cameras_are_a_message_naming_the_choices():
    names = "color/image_raw depth/image_raw color/camera_info"
    topics = graph("/front/", names) | graph("/rear/", names)
    with pytest.raises(InputError, match=r"--topic /front/color.*; or --topic /rear/color"):
        find_sensors(topics)
    sensors = find_sensors(topics, chosen=["rear/depth/image_raw", "/rear/color/image_raw"])
    assert sensors.source == "rgbd"
    assert sensors.topics == tuple(graph("/rear/", names))


def test_our_own_position_topics_come_first_and_bring_the_second_hand():
    topics = graph("/", "robot/pose trajsig/marker2/position trajsig/marker/position image_raw")
    sensors = find_sensors(topics)
    assert sensors.streams == ("/trajsig/marker/position", "/trajsig/marker2/position")
    assert "/robot/pose" in sensors.note


@pytest.mark.parametrize(
    ("chosen", "cause"), [(["/nothing"], "no topic /nothing"), (["/image", "/pose"], "one or two")]
)
def test_a_wrong_choice_is_explained(chosen, cause):
    with pytest.raises(InputError, match=cause):
        find_sensors(graph("/", "image pose"), chosen=chosen)


def test_every_plugin_of_image_transport_is_the_same_camera():
    images = "color/image_raw aligned_depth_to_color/image_raw"
    topics = graph("/cam/", f"{transports(images)} color/camera_info")
    topics |= {f"/cam/{name}/zstd": "sensor_msgs/msg/CompressedImage" for name in images.split()}
    assert find_sensors(topics).streams == tuple(f"/cam/{name}" for name in images.split())
    assert find_sensors(topics, Config.of({"source": "mono"})).streams == ("/cam/color/image_raw",)


def test_a_camera_info_elsewhere_is_found_by_its_frame_or_else_named():
    topics = graph("/", "cam/color/image_raw cam/depth/image_raw calib/a_info calib/b_info")
    with pytest.raises(InputError, match=r"beside /cam/color.* /calib/a_info, /calib/b_info"):
        find_sensors(topics)
    assert find_sensors(topics, chosen=["/calib/a_info"]).infos[0] == "/calib/a_info"
    found = find_sensors(topics, frame_of=lambda name: "ir" if "a_info" in name else "rgb")
    assert found.infos[0] == "/calib/b_info"


def test_among_other_trackers_topics_a_hand_is_likelier_than_the_robot():
    tf, pose = "tf2_msgs/msg/TFMessage", "geometry_msgs/msg/PoseStamped"
    topics = {"/tf_static": tf, "/tf": tf, "/odom": "nav_msgs/msg/Odometry"}
    topics |= {"/vrpn/cup/pose": pose, "/vrpn/wand/pose": pose}
    assert find_sensors(topics).streams == ("/vrpn/cup/pose",)
    assert find_sensors(topics, Config.of({"point": "wand"})).streams == ("/vrpn/wand/pose",)
    assert find_sensors(topics, Config.of({"point": "tip"})).topics == ("/tf", "/tf_static")


# What each driver publishes with the settings that its preset names.
PRESETS = {
    "kinect": ("/kinect/", "image_raw camera_info"),
    "orbbec": ("/camera/", "color/image_raw depth/image_raw ir/image_raw color/camera_info"),
    "xtion": ("/camera/", "rgb/image_raw depth/image_raw depth/image ir/image_raw rgb/camera_info"),
    "webcam": ("/camera1/", "image_raw camera_info"),
}


@pytest.mark.parametrize("name", PRESETS)
def test_doctor_finds_the_topics_that_the_preset_names(name):
    preset, sensors = read_preset(name), find_sensors(graph(*PRESETS[name]))
    assert sensors.source == preset["source"]
    assert sensors.streams[0] in preset["image_topic"].split(",")
    assert sensors.streams[1:] in ((), (preset.get("image2_topic"),))
