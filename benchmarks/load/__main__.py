"""Measures each target against its rival in turn, round after round, and prints the medians."""

import argparse
from collections.abc import Callable, Iterator
from contextlib import nullcontext

from benchmarks.load import trials
from benchmarks.storage import trials as storage_trials
from benchmarks.storage.__main__ import Target, medians
from tests.support.postgres import Postgres

Server = Postgres | None


def crowds(server: Server, rounds: int) -> Iterator[Target]:
    for runs in (500, 2000):
        ours, stock = medians(trials.crowd, server, ["agent", "official"], rounds, runs).values()
        seconds = f"{ours['seconds']:.1f} s against {stock['seconds']:.1f}"
        yield f"Time for {runs:,} at once ({seconds})", ours["seconds"] / stock["seconds"], 1.25
        yield f"Threads for {runs:,}", ours["threads"], 50
        yield f"Peak memory for {runs:,} ({ours['mb']:.0f} MB against {stock['mb']:.0f})", ours["mb"] / stock["mb"], 1.5


def idle(server: Server, rounds: int) -> Iterator[Target]:
    yield "Percent of a core for 500 that await", medians(trials.idle, server, ["agent"], 1, 500)["agent"]["percent"], 5


def short(server: Server, rounds: int) -> Iterator[Target]:
    found = medians(trials.short_runs, server, ["agent", "durable", "official"], rounds, 3)
    ours, wrapped, stock = (one["ms"] for one in found.values())
    yield f"A run of 3 calls ({ours:.1f} ms against {stock:.1f})", ours / stock, 1.15
    yield f"The same graph through durable ({wrapped:.1f} ms against {stock:.1f})", wrapped / stock, 1.25


def long(server: Server, rounds: int) -> Iterator[Target]:
    ours, delta = medians(storage_trials.one_thread, server, ["agent", "delta"], rounds, 1000).values()
    about = f"{ours['ms']:.1f} ms a call against {delta['ms']:.1f}, in {ours['mb']:.2f} MB"
    yield f"1,000 calls against DeltaChannel ({about})", ours["ms"] / delta["ms"], 1


def trips(server: Server, rounds: int) -> Iterator[Target]:
    if server is not None:
        ours, stock = (one["trips"] for one in medians(trials.round_trips, server, ["agent", "official"], 1).values())
        yield f"Round trips for a run of one call (the official saver: {stock:g})", ours, 20


def growth(server: Server, rounds: int) -> Iterator[Target]:
    early, late = (medians(trials.late_calls, server, ["agent"], rounds, n)["agent"]["ms"] for n in (1000, 10_000))
    yield f"What we add to a call after 10,000 ({late:.1f} ms against {early:.1f})", late / early, 1.5


def deciding(server: Server, rounds: int) -> Iterator[Target]:
    few, many = (medians(trials.decisions, server, ["agent"], rounds, count)["agent"]["ms"] for count in (25, 400))
    yield f"One decide with 400 pending ({many:.1f} ms against {few:.1f})", many / few, 1.5


PARTS: dict[str, Callable[[Server, int], Iterator[Target]]] = {
    part.__name__: part for part in (crowds, idle, short, long, trips, growth, deciding)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"some of: {', '.join(PARTS)}")
    parser.add_argument("--only", choices=["SQLite", "Postgres"])
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    if unknown := set(options.parts) - PARTS.keys():
        parser.error(f"there is no part {unknown.pop()!r}")
    for name in [options.only] if options.only else ["SQLite", "Postgres"]:
        print(f"\n| {name} | Measured | At most | |\n|---|---|---|---|", flush=True)
        with Postgres(fsync=True) if name == "Postgres" else nullcontext() as server:
            for part in options.parts or PARTS:
                for what, figure, most in PARTS[part](server, options.rounds):
                    print(f"| {what} | {figure:.2f} | {most:g} | {'met' if figure <= most else 'MISSED'} |", flush=True)


if __name__ == "__main__":
    main()
