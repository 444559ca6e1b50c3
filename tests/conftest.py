import os
from pathlib import Path

import pytest

SHARED = Path(__file__).parents[2] / "shared" / "data"


def require(present, reason):
    """Skip for want of something optional, but never in CI."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def public_data():
    """The folder of public data sets with known results, kept beside the checkout."""
    require(SHARED.is_dir(), f"no public data sets at {SHARED}")
    return SHARED


@pytest.fixture(autouse=True)
def own_folders(tmp_path_factory, monkeypatch):
    """No test reads the settings of whoever runs it, or leaves work among theirs."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("VRVIZ_CONFIG", str(home / "config"))
    monkeypatch.setenv("VRVIZ_STATE", str(home / "state"))
    return home
