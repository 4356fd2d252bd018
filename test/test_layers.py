"""Each package imports only those before it, and the light entry points stay light."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

SOURCE = Path(__file__).parents[1] / "trajsig_ros"
ORDER = [
    *("errors", "reasons", "result", "storage", "settings", "trajectory", "sources"),
    *("camera", "marker", "hands"),
    *("descriptors", "recognition", "actions", "pipeline", "tables", "bags"),
    *("datasets", "replay", "evaluation", "msg", "srv", "nodes", "cli"),
]
ROS = {"rclpy", "message_filters", "cv_bridge", "tf2_ros", "launch"}


def imports_in(package):
    for path in (SOURCE / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.split(".") for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ([*node.module.split("."), alias.name] for alias in node.names)


@pytest.mark.parametrize(
    "package", [name for name in ORDER if (SOURCE / name).is_dir() and name not in ("msg", "srv")]
)
def test_a_package_imports_only_those_before_it(package):
    imports = list(imports_in(package))
    ours = {parts[1] for parts in imports if parts[0] == "trajsig_ros"}
    assert ours <= set(ORDER[: ORDER.index(package) + 1])
    assert package == "nodes" or not ROS & {parts[0] for parts in imports}


def test_help_loads_nothing_heavy():
    code = """if True:
        import contextlib, sys
        from trajsig_ros.cli.main import SUBCOMMANDS, main
        for words in [[], *([name] for name in SUBCOMMANDS)]:
            with contextlib.suppress(SystemExit), contextlib.redirect_stdout(None):
                main([*words, "--help"])
        print(*sys.modules)
    """
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert not {"numba", "cv2", "rclpy", "scipy", "matplotlib"} & set(done.stdout.split())
