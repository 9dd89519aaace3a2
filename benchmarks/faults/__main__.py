"""Runs every trial on both databases, and the kills and races on the stock stack too. Exits 1 if ours had a fault."""

import argparse
import sys
import tempfile
import uuid
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.faults import trials
from benchmarks.faults.job import Ours, Stock, official_saver
from tests.support.postgres import Postgres

FAULTS = ("repeated", "lost", "stuck")

Row = tuple[str, str, str, Counter[str] | None]


def campaign(folder: Path, kills: int, races: int, others: int) -> Iterator[Row]:
    with Postgres(fsync=True) as server:
        for name, new in (
            ("SQLite", lambda stack: str(folder / f"{stack}.db")),
            ("Postgres", lambda _: server.new_database()),
        ):
            ours, stock = new("ours"), new("stock")
            with official_saver(stock) as saver:
                saver.setup()
            for stack, kind, db in (("ours", Ours, ours), ("stock", Stock, stock)):
                yield "SIGKILL", name, stack, trials.kills(kind, db, folder, kills)
                yield "race", name, stack, trials.races(kind, db, folder, races)
            yield "SIGSTOP and takeover", name, "ours", trials.freezes(ours, folder, others)
        yield "server restart", "Postgres", "ours", trials.restarts(server, ours, folder, others)
    yield "locked file", "SQLite", "ours", trials.locks(str(folder / "ours.db"), folder, others)
    with trials.small_disk(folder / "disk") as disk:
        if disk is None:
            yield "full disk", "both", "ours", None
            return
        yield (
            "full disk",
            "SQLite",
            "ours",
            trials.full_disks(lambda: str(disk / uuid.uuid4().hex), disk, folder, others),
        )
        with Postgres(fsync=True, parent=disk) as small:
            yield "full disk", "Postgres", "ours", trials.full_disks(small.new_database, disk, folder, others, small)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=500)
    parser.add_argument("--races", type=int, default=100)
    parser.add_argument("--others", type=int, default=10, help="trials of each other kind of fault")
    options = parser.parse_args()
    failed = False
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)  # Postgres runs as another user.
        for fault, database, stack, tally in campaign(Path(name), options.kills, options.races, options.others):
            figures = "not run: mounting a small disk needs root"
            if tally is not None:
                figures = ", ".join(f"{key} {tally[key]}" for key in dict.fromkeys(["trials", *FAULTS, *tally]))
                failed |= stack == "ours" and (any(tally[key] for key in FAULTS) or not tally["trials"])
            print(f"{fault:22}{database:10}{stack:7}{figures}", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
