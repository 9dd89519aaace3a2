import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.processes import ROOT

PAGES = [ROOT / "README.md", ROOT / "ARCHITECTURE.md", *sorted((ROOT / "docs").rglob("*.md"))]


def examples(page, language="python"):
    """Blocks marked `py` are those that cannot run alone. test_guides.py runs the guides' own."""
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.S | re.M)


def run_examples(page):
    Path("example.py").write_text("\n".join(examples(page)))
    return subprocess.run([sys.executable, "example.py"], capture_output=True, text=True)


def test_the_readmes_program_runs_and_runs_again():
    assert [run_examples(PAGES[0]).stdout for _ in range(2)] == ["Order 7 is refunded.\n"] * 2


@pytest.mark.parametrize(
    "page", [page for page in PAGES[1:] if examples(page)], ids=lambda page: str(page.relative_to(ROOT))
)
def test_a_pages_examples_run(page):
    done = run_examples(page)

    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_a_pages_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
