import pytest

from sumgate.harness.datasets import DocumentFiles


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def load(tmp_path, save):
    """The documents at a path, which is first filled with the content if there is any."""

    def load(name, content=None, **settings):
        if content is not None:
            save(name, content)
        return DocumentFiles(path=name, **settings).load(tmp_path)

    return load
