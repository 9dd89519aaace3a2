"""deepagents under `durable`, killed and carried on in a new process."""

from pathlib import Path

import pytest

from tests.others.program import APPROVE, paid, respond

PAY_A, PAY_B, PAY_C = (("pay", {"order": order}) for order in "ABC")


def note_in(state):
    return state["files"]["/note.txt"]["content"]


@pytest.mark.parametrize(
    ("name", "mode"), [("sub_agent", "sync"), ("sub_agent", "async"), ("compiled_sub_agent", "sync")]
)
def test_a_sub_agent_carries_on_inside_and_only_its_payment_is_in_doubt(program, name, mode):
    agent = program(f"deep.{name}", mode)
    agent.killed("B", "say", "Pay them.")

    waiting = agent.step("carry_on")
    assert waiting.doubts == [PAY_B]
    assert waiting.messages == [["human", "Pay them."], ["ai", ""]]
    done = agent.step("resume", [respond("found B")])

    assert done.answer == "paid A; found B" and paid() == ["A", "B"]
    assert done.statuses == [("task", "completed"), ("pay", "completed"), ("pay", "completed")]
    assert done.state == {"messages": done.graph_state["messages"]}


def test_a_sub_agent_that_is_no_graph_is_itself_in_doubt(program):
    agent = program("deep.sub_agent_that_is_no_graph")
    agent.killed("B", "say", "Pay them.")

    assert agent.step("carry_on").doubts == [("task", {"subagent_type": "clerk", "description": "A B"})]
    assert agent.step("resume", [respond("found both")]).answer == "found both" and paid() == ["A", "B"]


def test_a_sub_agent_without_checkpoints_does_not_repeat_its_finished_payment(program):
    agent = program("deep.sub_agent_without_checkpoints")
    agent.killed("B", "say", "Pay them.")

    assert agent.step("carry_on").doubts == [PAY_B]
    assert agent.step("resume", [respond("found B")]).answer == "paid A; found B" and paid() == ["A", "B"]


def test_sub_agents_side_by_side_each_get_their_own_decision(program, mode, postgres_url):
    agent = program("deep.parallel_sub_agents", mode, postgres_url)
    Path("hang-B").touch()
    agent.killed("C", "say", "Pay them.")

    assert agent.step("carry_on").doubts == [PAY_B, PAY_C]
    done = agent.step("resume", [respond("found B"), APPROVE])

    assert done.answer == "paid A; found B; paid C; paid D" and sorted(paid()) == list("ABCCD")
    assert sorted(done.statuses) == [("pay", "completed")] * 4 + [("task", "completed")] * 2


@pytest.mark.parametrize("name", ["files_in_state", "files_by_route"])
def test_a_file_in_the_state_outlives_a_kill_before_its_checkpoint(program, mode, name):
    agent = program(f"deep.{name}", mode)
    agent.killed("after-write_file", "say", "Note it.")
    agent.killed("after-edit_file", "carry_on")
    agent.killed("A", "carry_on")

    waiting = agent.step("carry_on")
    assert waiting.doubts == [PAY_A] and note_in(waiting.state) == "one more"
    done = agent.step("resume", [respond("found A")])

    assert done.answer.endswith("one more") and paid() == ["A"]
    assert note_in(done.state) == "one more" and done.state == done.graph_state
    assert done.statuses == [(tool, "completed") for tool in ("write_file", "edit_file", "pay", "read_file")]


def test_a_crashed_run_shows_its_calls_and_messages(program):
    agent = program("deep.files_in_state")
    agent.killed("A", "say", "Note it.")

    crashed = agent.step("look")

    assert crashed.status == "crashed" and crashed.statuses[-1] == ("pay", "in_doubt")
    assert crashed.messages == crashed.graph_state["messages"] and len(crashed.messages) == 6
    assert note_in(crashed.graph_state) == "one more"


def test_a_crashed_runs_files_are_left_out_of_its_state_since_only_its_graph_can_rebuild_them(program):
    agent = program("deep.files_in_state")
    agent.killed("A", "say", "Note it.")

    assert "files" not in agent.step("look").state


def test_a_file_is_kept_while_the_call_beside_it_waits(program, mode):
    agent = program("deep.file_beside_a_payment", mode)
    assert agent.step("say", "Note it.").asked == [PAY_A]
    agent.killed("A", "resume", [APPROVE])

    assert agent.step("carry_on").doubts == [PAY_A]
    done = agent.step("resume", [respond("found A")])

    assert done.answer.endswith("one") and note_in(done.state) == "one" and paid() == ["A"]


def test_a_file_that_a_killed_sub_agent_wrote_reaches_the_main_agent(program, mode):
    agent = program("deep.files_of_a_sub_agent", mode)
    agent.killed("A", "say", "Note it.")

    assert agent.step("carry_on").doubts == [PAY_A]
    done = agent.step("resume", [respond("found A")])

    assert done.answer.endswith("one more") and note_in(done.state) == "one more" and paid() == ["A"]


def test_in_a_real_folder_a_write_that_was_cut_short_is_in_doubt_and_a_read_is_not(program, mode):
    agent = program("deep.files_in_a_folder", mode)
    agent.killed("in-write", "say", "Note it.")

    assert agent.step("carry_on").doubts == [("write_file", {"file_path": "/note.txt", "content": "one"})]
    agent.killed("after-edit_file", "resume", [respond("It is there.")])
    agent.killed("in-read", "carry_on")
    done = agent.step("carry_on")

    assert done.answer.endswith("one more") and Path("desk/note.txt").read_text() == "one more" and paid() == ["A"]
    assert [call["attempts"] for call in done.calls] == [1, 1, 1, 2]


def test_a_shell_command_does_not_run_twice(program, mode):
    agent = program("deep.shell", mode)
    agent.killed("by-its-command", "say", "Send them.")

    assert agent.step("carry_on").doubts == [("execute", {"command": "echo B >> ledger; kill -9 $PPID"})]
    done = agent.step("resume", [{"type": "reject"}])

    assert "sent A" in done.answer and "unknown" in done.answer and paid() == ["A", "B"]
    assert done.statuses == [("execute", "completed"), ("execute", "unknown")]


def test_todos_outlive_a_kill(program, mode):
    agent = program("deep.todos", mode)
    agent.killed("after-write_todos", "say", "Plan it.")
    agent.killed("A", "carry_on")

    waiting = agent.step("carry_on")
    assert waiting.doubts == [PAY_A] and waiting.state["todos"] == [{"content": "Pay A", "status": "in_progress"}]
    done = agent.step("resume", [respond("found A")])

    assert done.answer == "Done." and paid() == ["A"]
    assert done.state["todos"] == [{"content": "Pay A", "status": "completed"}]


@pytest.mark.parametrize("where", ["main_agent", "sub_agent"])
def test_interrupt_on_is_decided_either_way_and_not_asked_again_after_a_kill(program, mode, where):
    agent = program(f"deep.review_in_{where}", mode)

    waiting = agent.step("say", "A B")
    assert (waiting.asked, waiting.pending, paid()) == ([PAY_A], [["approval", "pay"]], [])
    assert waiting.messages == [["human", "A B"], ["ai", ""]]
    assert agent.step("resume", [APPROVE]).asked == [PAY_B] and paid() == ["A"]
    agent.killed("B", "decide", "approve")

    assert agent.step("carry_on").doubts == [PAY_B]
    assert agent.step("resume", [respond("found B")]).answer == "paid A; found B" and paid() == ["A", "B"]


def test_policies_may_name_its_tools_and_they_hold(program, mode):
    agent = program("deep.with_policies", mode)

    assert agent.step("say", "Go.").pending == [["approval", "execute"]] and paid() == []
    assert agent.step("resume", [APPROVE]).pending == [["approval", "task"]]
    assert agent.step("decide", "approve").asked == [PAY_B]
    agent.killed("B", "resume", [APPROVE])

    assert agent.step("carry_on").doubts == [PAY_B]
    assert agent.step("resume", [respond("found B")]).answer.endswith("found B") and paid() == ["A", "B"]


def test_a_task_that_middleware_retries_carries_on_inside(program, mode):
    assert program("deep.retried_task", mode).step("say", "Pay them.").answer == "paid A; paid B"
    assert paid() == ["A", "B"]


def test_a_payment_that_a_new_message_dropped_is_asked_about_again_when_its_task_is_repeated(program):
    agent = program("deep.asks_before_b")
    assert agent.step("say", "Pay them.").asked == [PAY_B]

    assert agent.step("say", "Any news?").asked == [PAY_B]

    assert (agent.step("resume", [APPROVE]).status, paid()) == ("completed", ["A", "B"])


def test_a_deploy_that_takes_a_waiting_sub_agent_or_its_tool_away_is_caught(program):
    program("deep.asks_before_b").step("say", "Pay them.")
    names = ("asks_before_b", "with_its_clerk_renamed", "with_a_clerk_that_cannot_pay")

    assert [program(f"deep.{name}").step("check").problems for name in names] == [
        [],
        ["The sub-agent 'clerk', which it has given a task, is gone."],
        ["The sub-agent 'clerk' no longer has the tool 'pay', whose call is unfinished."],
    ]
    heard = program("deep.with_its_clerk_renamed").step("resume", [APPROVE]).answer
    assert 'try them again: pay with {"order": "B"}' in heard and 'which stand: pay with {"order": "A"}' in heard
