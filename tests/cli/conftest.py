import pytest
from program import PLATES, write_scene


@pytest.fixture(autouse=True)
def _folder_with_scene(tmp_path, monkeypatch):
    """Every test starts in a folder of its own that holds scene.obj."""
    monkeypatch.chdir(tmp_path)
    write_scene(PLATES)
