import pytest

from tests.support.project import Project


@pytest.fixture(scope="package")
def shared(tmp_path_factory):
    with Project(tmp_path_factory.mktemp("project"), "--allow-origin", "http://front.example:80") as project:
        yield project


@pytest.fixture
def client(shared):
    return shared.client()


@pytest.fixture
def thread(client):
    return client.threads.create()["thread_id"]
