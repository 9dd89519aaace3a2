"""Runs every trial on both databases, and most on the stock stack too. Exits 1 if ours had a fault."""

import argparse
import itertools
import sys
import tempfile
import uuid
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.faults import bank_jobs, bank_trials, trials
from benchmarks.faults.job import Ours, Stock, official_saver
from tests.support import processes
from tests.support.bank import Bank
from tests.support.postgres import Postgres

Row = tuple[str, str, str, Counter[str] | None]


def crashes(folder: Path, kills: int, races: int, others: int) -> Iterator[Row]:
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


def troubled_bank(folder: Path, count: int, seed: int, stacks: list[str]) -> Iterator[Row]:
    """Half of the trials are on each database."""
    plans = list(bank_trials.plans(count, seed))
    with Postgres(fsync=True) as server, Bank() as bank:
        bank.seconds = 0.01
        for stack in stacks:
            kind = {"ours": bank_jobs.Ours, "stock": bank_jobs.Stock}[stack]
            for name, db, share in (
                ("SQLite", str(folder / f"bank-{stack}.db"), plans[: count // 2]),
                ("Postgres", server.new_database(), plans[count // 2 :]),
            ):
                if stack == "stock":
                    with official_saver(db) as saver:
                        saver.setup()
                tally: Counter[str] = Counter()
                for plan in share:
                    found = bank_trials.trial(kind, db, bank, plan)
                    tally.update(found)
                    if stack == "ours" and any(found[fault] for fault in bank_trials.FAULTS):
                        print(f"Fault on {name}: {dict(found)} in {plan}", flush=True)
                yield "troubled bank", name, stack, tally


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=500)
    parser.add_argument("--races", type=int, default=100)
    parser.add_argument("--others", type=int, default=10, help="trials of each other kind of fault")
    parser.add_argument("--bank", type=int, default=2000, help="trials with the troubled bank")
    parser.add_argument("--seed", type=int, default=0, help="of the bank's trials")
    parser.add_argument("--stack", choices=["ours", "stock"], help="run the bank's trials on one stack only")
    parser.add_argument("--only", choices=["crashes", "bank"])
    options = parser.parse_args()
    processes.context.set_forkserver_preload(["tests.support.preloaded", "benchmarks.faults.bank_trials"])
    failed = False
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)  # Postgres runs as another user.
        stacks = [options.stack] if options.stack else ["ours", "stock"]
        axes = {
            "crashes": crashes(Path(name), options.kills, options.races, options.others),
            "bank": troubled_bank(Path(name), options.bank, options.seed, stacks),
        }
        for fault, database, stack, tally in axes[options.only] if options.only else itertools.chain(*axes.values()):
            figures = "not run: mounting a small disk needs root"
            if tally is not None:
                faults = bank_trials.FAULTS if fault == "troubled bank" else ("repeated", "lost", "stuck")
                figures = ", ".join(f"{key} {tally[key]}" for key in dict.fromkeys(["trials", *faults, *tally]))
                failed |= stack == "ours" and (any(tally[key] for key in faults) or not tally["trials"])
            print(f"{fault:22}{database:10}{stack:7}{figures}", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
