"""Each case is a new process, as Numba picks its folder at import. A file in the place of a folder
makes it unwritable even for root."""

import os
import subprocess
import sys

import pytest

IMPORT = "from trajsig_ros.trajectory.arrays import kernel\n"
INNER = IMPORT + "@kernel\ndef inner(x):\n    return x + {}\n"
OUTER = IMPORT + "from callee import inner\n@kernel\ndef outer(x):\n    return 2 * inner(x)\n"
CALL = "from caller import outer; print(outer(1), 'loaded' if outer.stats.cache_hits else 'new')"


@pytest.fixture
def call(tmp_path):
    (tmp_path / "callee.py").write_text(INNER.format(1))
    (tmp_path / "caller.py").write_text(OUTER)
    (tmp_path / "tmp").mkdir()

    def run(**variables):
        others = {k: v for k, v in os.environ.items() if "CACHE" not in k}
        environment = others | {"HOME": os.devnull, "TMPDIR": str(tmp_path / "tmp")} | variables
        words = [sys.executable, "-B", "-c", CALL]
        done = subprocess.run(words, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert not done.stderr
        return done.stdout.strip()

    return run


def test_a_read_only_install_and_home_compile_once(call, tmp_path):
    (tmp_path / "__pycache__").touch()
    assert [call(), call()] == ["4 new", "4 loaded"]


def test_a_temporary_folder_that_others_may_write_is_not_used(call, tmp_path):
    (tmp_path / "__pycache__").touch()
    shared = tmp_path / "tmp" / f"trajsig-kernels-{os.getuid()}"
    shared.mkdir()
    shared.chmod(0o777)
    assert call() == "4 new"
    assert not any(shared.iterdir())


def test_kernels_prepared_beside_the_code_serve_another_cache_folder(call, tmp_path):
    assert [call(), call(NUMBA_CACHE_DIR=str(tmp_path / "other"))] == ["4 new", "4 loaded"]


def test_a_change_in_a_kernel_reaches_its_callers_in_other_files(call, tmp_path):
    assert call() == "4 new"
    (tmp_path / "callee.py").write_text(INNER.format(10))
    assert [call(), call()] == ["22 new", "22 loaded"]
