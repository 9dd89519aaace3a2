import json
from pathlib import Path

import pytest

from agent_runtime.testing import crash_test
from tests.proof import programs
from tests.support.bank import Bank
from tests.support.cli import Cli
from tests.support.databases import cells
from tests.support.openai_server import call, calls

ORDER = {"order": "7"}


def app_of(name):
    Path("app.py").write_text(f"from tests.proof.programs import empty, lines, {name}\n\napp = {name}()\n")
    return "app.py"


def tried(name, input="Pay", **options):
    options = {"effects": programs.lines, "reset": programs.empty, "progress": False, **options}
    return crash_test(app_of(name), input, **options)


def test_the_default_policy_is_safe_and_its_doubts_are_counted_apart():
    report = tried("payer")

    assert report.ok
    assert {trial.verdict for trial in report.trials} == {"safe", "in_doubt"}
    assert {"after-handler:pay:1", "lost-reply:pay:1"} < {trial.point for trial in report.in_doubt}
    before, after = (
        [trial.point.partition(":")[2] for trial in report.trials if trial.point.startswith(side)]
        for side in ("before-commit", "after-commit")
    )
    assert before == after != []
    assert f"{len(report.in_doubt)} safely in doubt, 0 faults" in repr(report)
    assert sorted(path.name for path in Path().iterdir() if path.name != "__pycache__") == ["app.py", "ledger.txt"]


@pytest.mark.parametrize(
    ("name", "input"),
    [("with_a_key", "Pay"), ("with_reconcile", "Pay"), ("side_by_side", "Pay"), ("functional", ORDER)],
)
def test_a_right_program_goes_on_by_itself_after_every_kill(name, input):
    report = tried(name, input)

    assert report.ok, report
    assert not [trial for trial in report.in_doubt if not trial.point.startswith("lost-reply")]
    assert sum(trial.verdict == "safe" for trial in report.trials) > 12


def test_ids_and_times_that_differ_in_every_run_are_no_fault():
    report = tried("with_ids_and_times", sample=12)

    assert report.ok, report
    assert "as ids and times do" in repr(report)


def test_a_durable_graph_with_plain_tools_is_approved_and_tested():
    report = tried("of_langchain", {"messages": [("user", "Pay")]}, only="after-handler:pay:1")

    assert [(trial.verdict, trial.tool) for trial in report.trials] == [("in_doubt", "pay")]
    assert programs.lines() == ["paid 7"]


def test_timers_signals_and_questions_are_ended_for_the_run():
    report = tried("with_waits", ORDER, signals={"delivered": "door"}, answers=["visa"], sample=14)

    assert report.ok, report
    assert [line.split()[:3] for line in programs.lines()] == [["paid", "door", "visa"]]


def test_a_real_model_is_paid_once_and_not_at_all_when_its_replies_are_kept(server, monkeypatch):
    monkeypatch.setenv("MODEL_URL", server.url)
    server.script = [calls(call("pay", json.dumps(ORDER))), "Paid."]

    for _ in range(2):
        report = tried("on_a_real_client", sample=4, replies="replies.txt")
        assert (report.ok, len(report.trials), len(server.requests)) == (True, 4, 2)
    assert "sk-test" not in Path("replies.txt").read_text()


def test_the_apps_own_database_and_its_notices_are_left_alone(postgres_url, monkeypatch):
    monkeypatch.setenv("REAL_DB", postgres_url)
    monkeypatch.setenv("AGENT_RUNTIME_ENCRYPTION_KEY", "k" * 44)

    assert tried("on_a_server_that_is_not_there", sample=2).ok
    assert cells(postgres_url) == []
    assert programs.lines() == ["paid 7"]


@pytest.mark.parametrize(
    ("name", "input", "culprit", "repeated", "lost", "advice"),
    [
        ("mails_in_a_node", ORDER, (None, "mail"), "mailed", None, "Move this effect into a tool"),
        ("retries_without_a_key", "Pay", ("pay", None), "paid 7", None, "Its on_crash is retry"),
        ("writes_though_read_only", "Pay", ("pay", None), "paid 7", None, "Take read_only away"),
        ("reconcile_finds_nothing", "Pay", ("pay", None), "paid 7", None, "reconcile returned None"),
        ("reconcile_always_finds", "Pay", ("pay", None), None, "paid 7", "reconcile returned a result"),
        ("reconcile_says_otherwise", ORDER, ("pay", None), None, None, "return the same result"),
        ("keeps_state_in_memory", ORDER, (None, "settle"), None, "paid 7", "only in the memory"),
    ],
)
def test_each_mistake_is_found_and_named_with_its_fix(name, input, culprit, repeated, lost, advice):
    report = tried(name, input)

    assert not report.ok
    assert {(fault.tool, fault.node, advice in fault.fix) for fault in report.faults} == {(*culprit, True)}
    assert {line[:6] for fault in report.faults for line in fault.repeated} == {repeated} - {None}
    assert {line[:6] for fault in report.faults for line in fault.lost} == {lost} - {None}
    assert "1 bug" in repr(report)
    assert f'only="{report.faults[0].point}"' in repr(report)


def test_a_fault_can_be_run_again_alone_and_leaves_the_world_as_it_made_it():
    report = tried("retries_without_a_key", only="after-handler:pay:1")

    assert [(trial.verdict, trial.moment) for trial in report.trials] == [
        ("fault", "Killed just after the handler of pay returned")
    ]
    assert programs.lines() == ["paid 7", "paid 7"]


def test_a_node_that_repeats_its_effect_after_a_question_needs_no_crash():
    (fault,) = tried("mails_before_a_question", ORDER, answers=["yes"], only="undisturbed").faults

    assert (fault.node, fault.repeated) == ("ask", ("mailed",))


@pytest.mark.parametrize(("name", "said"), [("forgets_an_id", "shipped it with None"), ("makes_up_an_id", "one id")])
def test_a_wrong_id_is_a_fault_though_ids_differ_in_every_run(name, said):
    (fault,) = tried(name, only="after-commit:6").faults

    assert (fault.tool, said in fault.problem, "only in the memory" in fault.fix) == ("ship", True, True)


def test_a_doubt_that_comes_of_changed_arguments_says_so():
    assert "with other arguments after the crash" in repr(
        tried("changes_its_arguments", ORDER, only="after-handler:pay:1")
    )


def test_an_effect_of_loading_the_app_is_found():
    (fault,) = tried("writes_as_it_loads", only="after-commit:2").faults

    assert (fault.repeated, "loads the app" in fault.fix) == (("opened the day",), True)


def test_a_handler_that_sends_again_when_a_reply_is_lost_is_found(monkeypatch):
    with Bank() as bank:
        monkeypatch.setenv("BANK_URL", bank.url)
        options = {"effects": lambda: {"payments": len(bank.payments["7"])}, "reset": bank.payments.clear}
        (fault,) = tried("sends_again_by_itself", only="lost-http-reply:pay:1", **options).faults

    assert (fault.tool, fault.problem) == ("pay", "Changed: payments: 2, and should be 1")
    assert "sent the request again" in fault.fix


def test_a_seed_chooses_the_same_sample(capfd):
    first, again, other = (
        [trial.point for trial in tried("payer", sample=3, seed=seed, progress=True).trials] for seed in (1, 1, 2)
    )

    assert first == again != other
    said = capfd.readouterr().err
    assert "The tools really run" in said
    assert "Crash test: 1 of 3 trials" in said


@pytest.mark.parametrize(
    ("name", "input", "options", "message"),
    [
        ("payer", "Pay", {"effects": list}, r"called pay, but effects\(\) shows no change"),
        ("payer", "Pay", {"reset": lambda: None}, r"Make reset\(\) undo all"),
        ("payer", "Pay", {"only": "after-handler:pai:1"}, "no point.*after-handler:pay:1"),
        ("runs_as_it_loads", "Pay", {}, "starts a run as it is loaded"),
        ("always_fails", ORDER, {}, "does not finish its run even with no crash.*customer"),
        ("with_waits", ORDER, {}, "waits for the signal 'delivered'"),
        ("mails_before_a_question", ORDER, {}, "asks 'Go on\\?', and there is no answer"),
    ],
)
def test_a_test_that_could_prove_nothing_is_refused(name, input, options, message):
    with pytest.raises(ValueError, match=message):
        tried(name, input, **options)


@pytest.mark.parametrize(
    ("app", "options", "message"),
    [
        (programs.payer, {}, "%%writefile app.py"),
        ("app.py", {"effects": []}, "effects is a function"),
        ("app.py", {"seed": 1}, "Give a sample too"),
        ("app.py", {"sample": 0}, "sample"),
        ("app.py", {"context": object()}, "must be data"),
    ],
)
def test_wrong_arguments_are_refused_at_once(app, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        crash_test(app, "Pay", **{"effects": list, "reset": list, **options})


def test_the_command_exits_1_on_a_fault_and_names_its_point(tmp_path):
    words = ["crash-test", "app.py", "Pay", "--effects", "lines", "--reset", "empty", "--only", "lost-reply:pay:1"]
    app_of("retries_without_a_key")
    done = Cli(tmp_path)(*words)
    assert (done.code, "Run it again alone with --only lost-reply:pay:1" in done.out) == (1, True)
    assert "The tools really run" in done.err

    app_of("with_a_key")
    done = Cli(tmp_path)(*words, "--json")
    assert (done.code, json.loads(done.out)["trials"][0]["verdict"]) == (0, "safe")
    assert not Path("real.db").exists()


SLOW_TO_SAVE = """
import time
from agent_runtime.journal.run_saver import RunSaver

save = RunSaver.{method}
RunSaver.{method} = lambda self, *args: (time.sleep(0.03), save(self, *args))[1]
"""


def test_the_points_do_not_depend_on_which_save_is_quicker():
    def points_with_slow(method):
        app = Path(app_of("payer"))
        app.write_text(SLOW_TO_SAVE.format(method=method) + app.read_text())
        report = crash_test("app.py", "Pay", effects=programs.lines, reset=programs.empty, progress=False)
        return [(trial.point, trial.verdict) for trial in report.trials]

    assert points_with_slow("put_writes") == points_with_slow("put")
