import pytest

from spacy_arhybrid import corpora


@pytest.fixture
def read(tmp_path):
    """Save the content under a name, and read it."""

    def save_and_read(name, content, *args, **kwargs):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return corpora.read(path, *args, **kwargs)

    return save_and_read
