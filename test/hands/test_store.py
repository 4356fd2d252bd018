"""The download is made by the real pip, from a folder that stands in for the index."""

import hashlib
import sys
import zipfile

import pytest

from trajsig_ros.cli.main import main
from trajsig_ros.errors import InputError
from trajsig_ros.hands import store

MODELS = {name: f"the weights of {name}".encode() for name in store.SHA256}


@pytest.fixture
def index(tmp_path, monkeypatch):
    folder = tmp_path / "index"
    folder.mkdir()
    for name, content in MODELS.items():
        monkeypatch.setitem(store.SHA256, name, hashlib.sha256(content).hexdigest())
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(folder))
    return folder


def publish(index, models):
    path = index / "mediapipe-0.10.21-cp311-cp311-manylinux_2_28_x86_64.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        metadata = "Metadata-Version: 2.1\nName: mediapipe\nVersion: 0.10.21\n"
        wheel.writestr("mediapipe-0.10.21.dist-info/METADATA", metadata)
        wheel.writestr("mediapipe-0.10.21.dist-info/WHEEL", "Wheel-Version: 1.0\n")
        for name, content in models.items():
            wheel.writestr(f"mediapipe/modules/{name}.tflite", content)
    return path


def test_the_models_are_downloaded_once_into_the_users_cache_and_again_if_damaged(index, tmp_path):
    publish(index, MODELS)
    assert store.fetch_models()
    assert not store.fetch_models()
    folder = tmp_path / "cache" / "trajsig" / "hand_models"
    assert {path.stem: path.read_bytes() for path in folder.iterdir()} == MODELS
    (folder / "hand_landmark_lite.tflite").write_bytes(b"cut short")
    with pytest.raises(InputError, match=r"damaged.*trajsig prepare --marker hand`"):
        store.read_model("hand_landmark_lite")
    assert store.fetch_models()
    assert store.read_model("hand_landmark_lite") == MODELS["hand_landmark_lite"]


def test_a_wheel_with_other_models_leaves_nothing_behind(index, tmp_path):
    publish(index, MODELS | {"hand_landmark_full": b"something else"})
    with pytest.raises(InputError, match="does not hold the expected"):
        store.fetch_models(str(tmp_path / "mine"))
    assert not list((tmp_path / "mine").iterdir())


def test_a_failed_download_gives_pips_reason_and_the_way_round(index):
    with pytest.raises(InputError, match=r"No matching distribution.*hand_models"):
        store.fetch_models()


def test_a_named_folder_is_read_in_place_of_the_cache(index, tmp_path):
    with pytest.raises(InputError, match="--hand-models"):
        store.read_model("palm_detection_full", str(tmp_path))
    (tmp_path / "palm_detection_full.tflite").write_bytes(MODELS["palm_detection_full"])
    assert store.read_model("palm_detection_full", str(tmp_path)) == MODELS["palm_detection_full"]
    with pytest.raises(InputError, match="cannot keep the hand models"):
        store.fetch_models(str(tmp_path / "palm_detection_full.tflite"))


def test_a_relative_cache_home_is_ignored(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", "here")
    assert store.models_folder() == tmp_path / ".cache" / "trajsig" / "hand_models"


def test_without_the_extra_asking_for_hands_says_what_to_install(monkeypatch, capsys, tmp_path):
    monkeypatch.setitem(sys.modules, "ai_edge_litert.interpreter", None)
    (tmp_path / "clip.mp4").touch()
    for command in (["prepare"], ["track", str(tmp_path / "clip.mp4")]):
        assert main([*command, "--marker", "hand"]) != 0
        assert "pip install --no-deps ai-edge-litert" in capsys.readouterr().err
