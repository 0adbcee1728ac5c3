import pytest


@pytest.fixture
def file(tmp_path):
    """A function that writes text or bytes, and returns the path."""

    def write(content, name="input.txt"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write
