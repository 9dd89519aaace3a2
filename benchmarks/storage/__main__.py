"""Runs every contender in turn, round after round, and prints medians, ratios and the targets."""

import argparse
import statistics
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path

from benchmarks.storage import trials
from benchmarks.storage.plot import draw
from benchmarks.storage.trials import Figures
from benchmarks.storage.work import NAMES
from tests.support.postgres import Postgres

ROUNDS = {10: 15, 100: 7, 1000: 3}  # By the number of calls.
CROWD_ROUNDS = {10: 5, 100: 2}
Target = tuple[str, float, float]  # What is measured, its figure, and the most that it may be.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plot", type=Path, help="where to save the plot, as SVG or PNG")
    parser.add_argument("--only", choices=["SQLite", "Postgres"])
    parser.add_argument(
        "--skip-longest", action="store_true", help="leave out the threads of 10,000 calls, which take half the time"
    )
    options = parser.parse_args()
    measured = {}
    for name in [options.only] if options.only else ["SQLite", "Postgres"]:
        print(f"\n{name}\n", flush=True)
        with Postgres(fsync=True) if name == "Postgres" else nullcontext() as server:
            one = {calls: medians(trials.one_thread, server, NAMES, rounds, calls) for calls, rounds in ROUNDS.items()}
            measured[name] = one
            print_table(one)
            print("\n| Target | Measured | At most | |\n|---|---|---|---|")
            for what, figure, most in targets(one, server, longest=not options.skip_longest):
                print(f"| {what} | {figure:.2f} | {most:g} | {'met' if figure <= most else 'MISSED'} |", flush=True)
    if options.plot:
        draw(measured, options.plot)


def medians(
    trial: Callable[..., Figures], server: Postgres | None, kinds: Sequence[str], rounds: int, *args: int
) -> dict[str, Figures]:
    found: dict[str, list[Figures]] = {kind: [] for kind in kinds}
    for number in range(rounds):
        print(f"{trial.__name__}{args}: round {number + 1} of {rounds}", file=sys.stderr, flush=True)
        for kind in list(kinds)[:: -1 if number % 2 else 1]:
            found[kind].append(trials.run(trial, server, kind, *args))
    return {
        kind: {name: statistics.median(figures[name] for figures in runs) for name in runs[0]}
        for kind, runs in found.items()
    }


def print_table(one: dict[int, dict[str, Figures]]) -> None:
    most = max(one)
    print(f"| | {' | '.join(f'{calls:,} calls: ms a call, MB' for calls in one)} | Load at {most:,}, ms |")
    print("|---" * (len(one) + 2) + "|")
    for kind, name in NAMES.items():
        cells = [
            f"{at[kind]['ms']:.1f}" + (f", {at[kind]['mb']:,.2f}" if "mb" in at[kind] else "") for at in one.values()
        ]
        load = f"{one[most][kind]['load']:.0f}" if "load" in one[most][kind] else ""
        print(f"| {name} | {' | '.join(cells)} | {load} |", flush=True)


def targets(one: dict[int, dict[str, Figures]], server: Postgres | None, *, longest: bool) -> Iterator[Target]:
    for calls, figures in one.items():
        yield f"Time against the official saver, {calls:,} calls", figures["agent"]["ms"] / figures["official"]["ms"], 1
    ours, official, delta = (one[1000][kind] for kind in ("agent", "official", "delta"))
    yield "Time against DeltaChannel, 1,000 calls", ours["ms"] / delta["ms"], 1
    yield "MB at 1,000 calls", ours["mb"], 5 if server else 2.5
    yield "Loading against the official saver", ours["load"] / official["load"], 1
    for calls, rounds in CROWD_ROUNDS.items():
        crowd = medians(trials.many_threads, server, ["official", "agent"], rounds, 50, calls)
        rates = crowd["agent"]["rate"], crowd["official"]["rate"]
        yield (
            f"Time for 50 threads of {calls} calls ({rates[0]:.0f} a second against {rates[1]:.0f})",
            rates[1] / rates[0],
            1,
        )
    yield (
        "ms for the slowest page of 100,000 runs",
        max(trials.run(trials.many_runs, server, "agent", 100_000).values()),
        50,
    )
    if longest:
        long = trials.run(trials.one_thread, server, "agent", 10_000)
        yield f"Size at 10,000 calls ({long['mb']:.1f} MB) against 1,000", long["mb"] / ours["mb"], 11
        yield f"Memory at 10,000 calls ({long['memory']:.0f} MB) against 1,000", long["memory"] / ours["memory"], 11


if __name__ == "__main__":
    main()
