import pytest


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """The user's settings folder, empty."""
    folder = tmp_path / "config"
    folder.mkdir()
    monkeypatch.setenv("VRVIZ_CONFIG", str(folder))
    return folder
