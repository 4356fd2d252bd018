"""Other trackers' messages, as rosbags objects."""

import numpy as np

from trajsig_ros.bags.types import message_types

START = 1_700_000_000 * 10**9
OPTICAL = "camera_optical_frame"
UPRIGHT = (0.0, 0.0, 0.0, 1.0)
_BLANKS = {"string": "", "bool": False, "float32": 0.0, "float64": 0.0}


def new(kind, /, types=None, **fields):
    """Fields that are not given are zero or empty."""
    types = types or message_types()
    kind = kind if "/msg/" in kind else kind.replace("/", "/msg/")

    def blank(node, detail):
        if node.name == "BASE":
            return _BLANKS.get(detail[0], 0)
        if node.name == "NAME":
            return new(detail, types)
        (inner, what), size = detail
        return np.zeros(size, what[0]) if inner.name == "BASE" else []

    described = types.fielddefs[kind][1]
    return types.types[kind](**{n: fields[n] if n in fields else blank(*d) for n, d in described})


def header(stamp, frame=OPTICAL):
    time = new("builtin_interfaces/Time", sec=stamp // 10**9, nanosec=stamp % 10**9)
    return new("std_msgs/Header", stamp=time, frame_id=frame)


def xyz(values, kind="Point"):
    return new(f"geometry_msgs/{kind}", **dict(zip("xyzw", map(float, values), strict=False)))


def pose(point, turn=UPRIGHT):
    return new("geometry_msgs/Pose", position=xyz(point), orientation=xyz(turn, "Quaternion"))


def transform(stamp, child, point, parent=OPTICAL, turn=UPRIGHT):
    parts = {"translation": xyz(point, "Vector3"), "rotation": xyz(turn, "Quaternion")}
    return new(
        "geometry_msgs/TransformStamped",
        header=header(stamp, parent),
        child_frame_id=child,
        transform=new("geometry_msgs/Transform", **parts),
    )


def tf(*transforms):
    return new("tf2_msgs/TFMessage", transforms=list(transforms))


def pose_array(stamp, points):
    return new("geometry_msgs/PoseArray", header=header(stamp), poses=[pose(p) for p in points])


def marker(stamp, point, frame=OPTICAL, **fields):
    fields = {"type": 2, **fields}
    return new("visualization_msgs/Marker", header=header(stamp, frame), pose=pose(point), **fields)


def markers(*items):
    return new("visualization_msgs/MarkerArray", markers=list(items))


def azure_bodies(stamp, bodies):
    """`bodies` maps each id to (32, 3) joints."""
    return markers(
        *(
            marker(stamp, point, "depth_camera_link", id=100 * body + joint)
            for body, joints in bodies.items()
            for joint, point in enumerate(joints)
        )
    )


def tracks(stamp, seen, frame="rgb_link"):
    """`seen` maps each track's id to its joints."""
    items = [
        new(
            "trajsig_ros/Track",
            id=number,
            dimension=np.shape(joints)[-1],
            joints=np.ravel(joints).astype(float),
            confidence=0.5,
        )
        for number, joints in seen.items()
    ]
    return new("trajsig_ros/Tracks", header=header(stamp, frame), optical=True, tracks=items)


def skeleton(stamp, joints):
    """`joints` maps the indices of those that are seen to their x and y."""
    kind = "hri_msgs/NormalizedPointOfInterest2D"
    points = [
        new(kind, x=joints[i][0], y=joints[i][1], c=0.9) if i in joints else new(kind)
        for i in range(18)
    ]
    return new("hri_msgs/Skeleton2D", header=header(stamp), skeleton=points)


def _covariant(point):
    return new("geometry_msgs/PoseWithCovariance", pose=pose(point))


# Each makes a message of one point from a stamp and the point.
ONE_POINT = {
    "point": lambda t, p: new("geometry_msgs/PointStamped", header=header(t), point=xyz(p)),
    "pose": lambda t, p: new("geometry_msgs/PoseStamped", header=header(t), pose=pose(p)),
    "covariance": lambda t, p: new(
        "geometry_msgs/PoseWithCovarianceStamped", header=header(t), pose=_covariant(p)
    ),
    "odometry": lambda t, p: new("nav_msgs/Odometry", header=header(t), pose=_covariant(p)),
    "transform": lambda t, p: transform(t, "wand", p),
    "tf": lambda t, p: tf(
        transform(t, "base_link", (t % 7, 0, 0), "odom"), transform(t, "wand", p)
    ),
    "pose_array": lambda t, p: pose_array(t, [p]),
    "marker": marker,
    "marker_array": lambda t, p: markers(marker(t, p), marker(t, (9, 9, 9), id=1, type=9)),
    "tracks": lambda t, p: tracks(t, {1: p}, OPTICAL),
}
