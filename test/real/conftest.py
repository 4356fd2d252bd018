"""Floors on real recordings, a little under the measured figures. They skip without the data."""

import os
from pathlib import Path

import pytest

DATA = Path(os.environ.get("TRAJSIG_DATA") or Path(__file__).parents[3] / "shared" / "data")


@pytest.fixture(scope="session")
def data():
    if not DATA.is_dir():
        pytest.skip("the real recordings are not here; TRAJSIG_DATA names their folder")
    return DATA
