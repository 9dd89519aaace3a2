"""The demo's bank: a file that pays whatever it is told, as often as it is told."""

import csv
from pathlib import Path

FIELDS = ("order", "amount", "key")


def pay(folder: Path, order: str, amount: float, key: str) -> None:
    with (folder / "ledger.csv").open("a", newline="") as file:
        csv.writer(file).writerow([order, f"{amount:.2f}", key])


def payments(folder: Path) -> list[dict[str, str]]:
    path = folder / "ledger.csv"
    return list(csv.DictReader(path.read_text().splitlines(), FIELDS)) if path.exists() else []
