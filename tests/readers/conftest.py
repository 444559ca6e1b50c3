import pytest
from readers.reading_helpers import options_of

from vrviz_engine.readers import read


@pytest.fixture
def reading(tmp_path):
    """Read some text or bytes as a file, with the options of a command line."""

    def run(content, args="", name="data.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read(path, options_of(args.split()))

    return run
