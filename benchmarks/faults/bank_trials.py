"""The campaign's second axis: a troubled bank, crossed with kills, approvals, shapes of program and kinds of tool."""

import itertools
import logging
import random
import signal
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from benchmarks.faults import shapes
from benchmarks.faults.bank_jobs import TOOLS, BankJob
from tests.support import processes
from tests.support.bank import REFUSALS_THAT_LIE, TROUBLES, Bank, receipt

FAULTS = ("repeated", "lost", "wrong", "stuck")
_MAX_ROUNDS = 14
_KILL_WITHIN_SECONDS = 0.12  # Of the moment at which the bank gets a payment.


@dataclass(frozen=True)
class Plan:
    """One trial. Both stacks are given the same plans."""

    number: int
    shape: str
    tool: str
    is_async: bool
    honours_keys: bool
    on_crash: str
    troubles: tuple[tuple[str, ...], ...]  # For each order.
    approvals: tuple[bool, ...]
    kills: tuple[float | None, ...]  # For each of the first rounds, the delay of a SIGKILL.


def plans(count: int, seed: int) -> Iterator[Plan]:
    """Every shape meets every tool in turn, and the rest is drawn by chance."""
    chance = random.Random(seed)
    crossings = itertools.cycle(itertools.product(TOOLS, shapes.SHAPES))
    for number, (tool, shape) in zip(range(count), crossings, strict=False):
        honours_keys = chance.random() < 0.5
        # Retrying unasked, and a refusal that lies, are safe only with a receiver that honours the key.
        troubles = [name for name in TROUBLES if honours_keys or name not in REFUSALS_THAT_LIE]
        orders = range(chance.randint(2, 3))
        rounds = range(chance.choice([0, 1, 1, 2]))
        yield Plan(
            number=number,
            shape=shape,
            tool=tool,
            is_async=chance.random() < 0.5,
            honours_keys=honours_keys,
            on_crash=chance.choice(["ask", "retry"]) if honours_keys else "ask",
            troubles=tuple(tuple(chance.choices(troubles, k=chance.choice([0, 1, 1, 2]))) for _ in orders),
            approvals=tuple(chance.random() < 0.25 for _ in orders),
            kills=tuple(chance.uniform(0, _KILL_WITHIN_SECONDS) for _ in rounds),
        )


def trial(kind: type[BankJob], db: str, bank: Bank, plan: Plan) -> Counter[str]:
    """Carry one job to its end, with a person who approves, and who settles a doubt by asking the bank."""
    thread = f"{kind.__name__}{plan.number}"
    orders = tuple(f"{thread}{letter}" for letter in "ABC"[: len(plan.troubles)])
    needs_approval = tuple(order for order, needs in zip(orders, plan.approvals, strict=True) if needs)
    job = kind(db, thread, bank.url, orders, plan.shape, plan.tool, needs_approval, plan.on_crash, plan.is_async)
    bank.troubles |= {order: list(troubles) for order, troubles in zip(orders, plan.troubles, strict=True)}
    bank.honours_keys.update(orders if plan.honours_keys else ())

    tally = Counter(trials=1)
    heard = None
    for delay in itertools.chain(plan.kills, itertools.repeat(None, _MAX_ROUNDS)):
        processes.wait_until(lambda: not bank.busy)
        paid = frozenset(order for order in orders if bank.payments[order])
        if delay is not None:
            tally["kills"] += _killed(job, paid, bank, delay)
        elif (heard := _advance(job, paid)) is not None:
            break
    processes.wait_until(lambda: not bank.busy)
    tally["payments"] = len(orders)
    tally["repeated"] = sum(max(len(bank.payments[order]) - 1, 0) for order in orders)
    tally["stuck"] = heard is None
    if heard is not None:
        tally["lost"] = sum(not bank.payments[order] for order in orders)
        tally["wrong"] = sum(receipt(order) not in heard[order] for order in orders)
    return tally


def _killed(job: BankJob, paid: frozenset[str], bank: Bank, delay: float) -> bool:
    process = processes.start(_advance, job, paid)
    while process.is_alive() and not bank.busy:
        time.sleep(0.001)
    process.join(delay)
    process.kill()
    is_killed = processes.finish(process) == -signal.SIGKILL
    time.sleep(0.05)  # A request that it had sent may not have reached the bank's ledger yet.
    return is_killed


def _advance(job: BankJob, paid: frozenset[str]) -> dict[str, str] | None:
    logging.getLogger("mcp").disabled = True
    with suppress(Exception):  # A job that keeps raising is counted as stuck.
        return job.advance(paid.__contains__)
    return None
