import pytest

from tests.support.served import Served


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    """One server for the tests that can share one. Each uses threads and orders of its own."""
    with Served(tmp_path_factory.mktemp("served"), "app.py") as running:
        yield running
        assert "Traceback" not in running.log()
