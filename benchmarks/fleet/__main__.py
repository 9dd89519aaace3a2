"""1,000 runs over four workers under faults, then runs a second for 1, 2 and 4 workers. Exits 1 on a fault of ours."""

import argparse
import os
import statistics
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks.fleet import trials
from tests.support.postgres import Postgres
from tests.support.processes import ROOT

LEASE_SECONDS = 5


@contextmanager
def fleet(server: Postgres, concurrency: int, **options: Any) -> Iterator[trials.Fleet]:
    options = {"keyed": True, "model_seconds": 0.2, "lease_seconds": LEASE_SECONDS, **options}
    with tempfile.TemporaryDirectory() as folder, trials.Fleet(server, Path(folder), concurrency, **options) as made:
        yield made


def main() -> int:
    os.environ["PYTHONPATH"] = str(ROOT)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["faults", "speed"])
    only, is_sound = parser.parse_args().only, True
    with Postgres(fsync=True) as server:
        for keyed in () if only == "speed" else (True, False):
            with fleet(server, 16, keyed=keyed) as made:
                found = trials.under_faults(made, runs=1000, calls=2, workers=4, pause=4, freeze=LEASE_SECONDS + 4)
            times = found.failovers
            print(
                f"{'Keyed' if keyed else 'Default'} tools: {dict(found.faults)}, then {dict(found.statuses)} with "
                f"{found.doubts} calls in doubt. Repeated {found.repeated}, lost {found.lost}. {len(times)} failovers: "
                f"median {statistics.median(times):.1f} s, longest {max(times):.1f} s.",
                flush=True,
            )
            is_sound &= (
                not (found.repeated or found.lost or (keyed and found.doubts)) and max(times) <= LEASE_SECONDS + 10
            )
        if only == "faults":
            return int(not is_sound)
        print(
            "\n| Concurrency | Workers | Runs a second | Processors busy | Connections a worker |\n" + "|---" * 5 + "|"
        )
        for concurrency, workers in ((4, 1), (4, 2), (4, 4), (32, 1), (32, 2), (32, 4)):
            with fleet(server, concurrency) as made:
                seen = trials.speed(made, runs=min(40 * concurrency * workers, 800), workers=workers)
            row = f"{seen['rate']:.1f} | {seen['busy']:.0%} | {seen['connections']:.0f}"
            print(f"| {concurrency} | {workers} | {row} |", flush=True)
        with fleet(server, 16, model_seconds=0) as made:
            print("\nTransaction ids: {:.1f} a run, and {:.1f} a call.".format(*trials.commits(made)))
    return int(not is_sound)


if __name__ == "__main__":
    sys.exit(main())
