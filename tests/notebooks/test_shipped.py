import re

import nbclient
import nbformat
import pytest

from tests.support.kernel import kernel_config
from tests.support.processes import ROOT

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))


def values(notebook):
    """What its cells come to, without the parts that differ from run to run, or between pandas 2 and 3."""
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    texts = [output["data"]["text/plain"] for output in outputs if output.output_type == "execute_result"]
    varying = r"[\d.]+ m?s\b|\d{4}-\d\d-\d\d [\d:]+|[0-9a-f-]{36}|Took"
    varying += r'|"(str|object)"|\S*…|[\d,]+ tokens in'  # The name of a text column's type, and what its length moves.
    return [re.sub(varying, "", text).split() for text in texts]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_in_a_real_kernel_and_shows_what_is_committed(path, tmp_path):
    notebook = nbformat.read(path, as_version=4)
    committed = values(notebook)

    nbclient.NotebookClient(notebook, config=kernel_config(), resources={"metadata": {"path": tmp_path}}).execute()

    assert values(notebook) == committed != []
    assert not [
        output for cell in notebook.cells for output in cell.get("outputs", ()) if output.get("name") == "stderr"
    ]
    assert path.stat().st_size < 50_000
    assert sum(cell.source.count("MODEL = None") for cell in notebook.cells) == 1
