"""The upgrade from format 1: when it is killed, and beside a process of the release that wrote that format."""

import json
from itertools import count

import pytest
from sqlalchemy import Engine, event, text
from sqlalchemy.exc import DBAPIError

from agent_runtime import Runs
from tests.formats import app
from tests.formats.test_formats import FIRST, HERE, formats_of, has, layout, opened
from tests.formats.write import contents
from tests.support import processes
from tests.support.databases import engine_for

pytestmark = pytest.mark.parametrize("stored", FIRST)

# What 0.1.0 runs, in each transaction that finds a thread by its id, ends a run, or prunes.
FINDS_A_THREAD = 'SELECT "key", epoch FROM agent_runtime_threads'
ENDS_A_RUN = "UPDATE agent_runtime_runs SET status = status, reason = reason, output = output"
PRUNES = "SELECT status, parent, updated_at FROM agent_runtime_runs"
# And before it saves a call under a lease that it holds.
RENEWS_A_LEASE = "UPDATE agent_runtime_runs SET updated_at = updated_at, crashes = crashes WHERE token = token"


def upgrade_and_die(stored, url, number):
    changes = count(1)

    @event.listens_for(Engine, "after_cursor_execute")
    def die(connection, cursor, statement, *_):
        is_a_change = statement.lstrip().startswith(("ALTER", "CREATE", "INSERT INTO agent_runtime_format"))
        if is_a_change and next(changes) == number:
            processes.die()

    Runs(opened(stored, url)).signal("waiting", "x", "kept")


def test_killed_after_any_of_its_statements_it_has_changed_nothing(stored, copy):
    before = layout(copy)

    for number in count(1):
        if processes.in_process(upgrade_and_die, stored, copy, number) == 0:
            break
        assert (formats_of(copy), layout(copy)) == ([1], before)

    assert number > 15 and formats_of(copy) == [1, 2]
    with opened(stored, copy) as saver:
        agent, recorded = app.agent(saver), json.loads((HERE / f"{stored}.json").read_text())
        assert all(has(contents(agent.runs.get(thread), agent.runs), then) for thread, then in recorded.items())
        assert (agent.runs.get("waiting").signals[0].value, agent.resume("decided").output) == ("kept", "Paid.")


def test_looking_for_what_is_new_upgrades_nothing(stored, copy):
    with opened(stored, copy) as saver:
        runs = Runs(saver)
        run = runs.get("waiting")

        assert (run.signals, run.enqueued, runs.schedules(), runs.notices()) == ([], [], [], [])
        assert "waiting" in [one.thread_id for one in runs.list(pending=True)] and run._repr_html_()
    assert formats_of(copy) == [1]


def test_a_connection_of_the_old_release_can_save_its_call_but_take_or_end_no_run(stored, copy):
    with engine_for(copy).connect() as old, opened(stored, copy) as saver:
        for statement in (FINDS_A_THREAD, ENDS_A_RUN, PRUNES):
            old.execute(text(statement)).close()
        old.commit()

        saver.save("something")

        for statement in (FINDS_A_THREAD, ENDS_A_RUN, PRUNES):
            with pytest.raises(DBAPIError, match="column"):
                old.execute(text(statement))
            old.rollback()
        assert old.execute(text(RENEWS_A_LEASE)).rowcount
