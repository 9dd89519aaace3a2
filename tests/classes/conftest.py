import pytest

from tests.conftest import need
from tests.support import mysql as mysql_support


@pytest.fixture(scope="session")
def mysql():
    need(mysql_support.binary(), "MariaDB or MySQL (mysqld)")
    with mysql_support.MySQL() as server:
        yield server


@pytest.fixture
def mysql_url(mysql):
    return mysql.new_database()
