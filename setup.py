"""The pip route. It drives the CMakeLists.txt that colcon uses; colcon ignores this file."""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path
from xml.etree import ElementTree

from setuptools import Distribution, Extension, find_packages, setup
from setuptools.command.build_ext import build_ext

# A notice about folders named like the package, which `make setup` would print to every newcomer.
warnings.filterwarnings("ignore", "Editable installation")

NAME = "trajsig_ros"
ROOT = Path(__file__).resolve().parent
MANIFEST = ElementTree.parse(ROOT / "package.xml")
# As in CMakeLists.txt, each module of nodes/ that defines main() is an executable.
NODES = [p.stem for p in ROOT.glob(f"{NAME}/nodes/*.py") if b"\ndef main(" in p.read_bytes()]
GENERATED = ("msg", "srv")

# The bounds on Numba in that file are for Ubuntu's own NumPy and coverage.
NOT_IN_UBUNTU = (ROOT / "requirements-ros.txt").read_text("utf-8").splitlines()
CORE = [
    *(line for line in NOT_IN_UBUNTU if line and not line.startswith(("#", "numba"))),
    "matplotlib>=3.5",
    "numba>=0.57",
    "numpy>=1.21",
    "opencv-python-headless>=4.5",
    "PyYAML>=5.4",
    "scipy>=1.8",
]
ROS = ["rclpy[fastrtps]", "diagnostic-msgs", "sensor-msgs", "std-srvs", "visualization-msgs"]
WHERE_ROS_WHEELS_EXIST = "sys_platform == 'linux' and platform_machine == 'x86_64'"
WITH_ROS = (sys.platform, platform.machine()) == ("linux", "x86_64")

# BuildInterfaces replaces this list with all that CMake installs.
SHARED = [p.relative_to(ROOT) for p in ROOT.glob("config/**/*") if p.is_file()]
DATA = [(f"share/{NAME}/{path.parent}", [str(path)]) for path in SHARED]


class BuildInterfaces(build_ext):
    def run(self):
        stage = Path(self.build_temp).resolve() / "stage"
        self.install_with_cmake(stage)
        built = stage / "py" / NAME
        out = (ROOT if self.inplace else Path(self.build_lib)) / NAME
        for kind in GENERATED:
            ignore = shutil.ignore_patterns("*.c", "__pycache__")
            shutil.copytree(built / kind, out / kind, dirs_exist_ok=True, ignore=ignore)
        for module in built.glob("*.so"):
            (out / module.name).unlink(missing_ok=True)  # a running node may have it mapped
            shutil.copy2(module, out)
        files = [*(stage / "lib").rglob("*"), *(stage / "share").rglob("*")]
        DATA[:] = [(str(f.parent.relative_to(stage)), [str(f)]) for f in files if f.is_file()]

    @staticmethod
    def install_with_cmake(stage):
        import ament_package

        ros = str(Path(ament_package.__file__).parents[4])  # the prefix of the ROS build wheels
        env = dict(os.environ, AMENT_PREFIX_PATH=ros, CMAKE_PREFIX_PATH=ros)
        options = [
            "-GNinja",
            "-DBUILD_TESTING=OFF",
            "-DFROM_PIP=ON",
            f"-DCMAKE_INSTALL_PREFIX={stage}",
            f"-DPython3_EXECUTABLE={sys.executable}",
            "-DPYTHON_INSTALL_DIR=py",
        ]
        shutil.rmtree(stage, ignore_errors=True)
        with tempfile.TemporaryDirectory() as build:  # isolated prefixes move: never reuse a cache
            subprocess.check_call(["cmake", "-S", ROOT, "-B", build, *options], env=env)
            subprocess.check_call(["cmake", "--build", build, "-t", "install"], env=env)

    def get_outputs(self):
        return []

    def get_output_mapping(self):
        return {}


class WithData(Distribution):
    has_data = Distribution.has_data_files  # editable installs skip data_files without this


setup(
    distclass=WithData,
    name=NAME,
    version=MANIFEST.findtext("version"),
    description=MANIFEST.findtext("description"),
    license=MANIFEST.findtext("license"),
    python_requires=">=3.10",
    packages=find_packages(
        include=[NAME, f"{NAME}.*"], exclude=[f"{NAME}.{kind}" for kind in GENERATED]
    ),
    # Weights, web pages and all else that lies beside the code.
    package_data={"": ["**/*"]},
    exclude_package_data={"": ["*__pycache__*", "*.so"], NAME: [f"{kind}/*" for kind in GENERATED]},
    # The extension has no sources: it marks the wheel as binary and makes build_ext run.
    ext_modules=[Extension(f"{NAME}._interfaces", [])] if WITH_ROS else [],
    cmdclass={"build_ext": BuildInterfaces} if WITH_ROS else {},
    data_files=DATA,
    install_requires=CORE + [f"ros-kilted-{name}; {WHERE_ROS_WHEELS_EXIST}" for name in ROS],
    extras_require={
        "hands": ["ai-edge-litert>=1.2"],
        "test": [
            *("dtaidistance", "hypothesis", "pytest", "scikit-learn"),
            *("mypy", "ruff", "types-PyYAML"),
            f"ros-kilted-test-msgs; {WHERE_ROS_WHEELS_EXIST}",
        ],
    },
    entry_points={
        "console_scripts": [
            f"trajsig = {NAME}.cli.main:main",
            *(f"trajsig-{node} = {NAME}.nodes.{node}:main" for node in NODES),
        ]
    },
)
