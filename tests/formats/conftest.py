import shutil
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.fixture
def copy(stored, request, tmp_path):
    if "sqlite" in stored:
        return f"sqlite:///{shutil.copy(HERE / f'{stored}.db', tmp_path)}"
    url = request.getfixturevalue("postgres_url")
    request.getfixturevalue("postgres").execute((HERE / f"{stored}.sql").read_text(), url)
    return url
