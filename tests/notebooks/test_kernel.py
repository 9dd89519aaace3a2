"""In a real kernel. One is shared, since starting it takes seconds, so each test has threads of its own."""

import pytest

from agent_runtime import Runs
from tests.support.kernel import Kernel
from tests.support.processes import wait_until

SETUP = """
import asyncio, os, time
from pathlib import Path
from pydantic import BaseModel
from agent_runtime import Agent
from agent_runtime.registry import ToolRegistry, toolkits
from agent_runtime.testing import ScriptedModel

class Receipt(BaseModel):
    order: str

async def pay(order: str):
    with open("ledger", "a") as ledger:
        ledger.write(order)
    while Path(f"stall-{order}").exists():
        await asyncio.sleep(0.01)
    return Receipt(order=order)

def payer(orders, **keys):
    script = [*({"name": "pay", "args": {"order": order}} for order in orders), "All paid."]
    return Agent(ScriptedModel(script), [{"handler": pay, **keys}], checkpointer="runs.db")
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("kernel")


@pytest.fixture(scope="module")
def started(folder):
    kernel = Kernel(folder)
    yield kernel
    kernel.close()


@pytest.fixture
def kernel(started, folder):
    (folder / "ledger").write_text("")
    assert started(SETUP).error is None
    return started


def call(mode, text):
    return text if mode == "sync" else f"await {text}".replace(".run(", ".arun(").replace(".resume(", ".aresume(")


def test_a_cell_follows_its_run_and_an_interrupt_leaves_it_stopped(kernel, folder, mode):
    (folder / "stall-B").touch()
    request = kernel.start(call(mode, f"payer('ABC').run('Pay.', thread_id='{mode}')"))
    live = kernel.finish(request, until=lambda cell: any("order=&#34;B" in html for html in cell.html))
    assert ">running<" in live.html[-1]

    kernel.interrupt()
    kernel.finish(request, until=lambda cell: any("once its running tools are saved" in html for html in cell.html))
    (folder / "stall-B").unlink()
    ended = kernel.finish(request)

    run = Runs(folder / "runs.db").get(mode)
    assert ended.error.startswith(("KeyboardInterrupt", "CancelledError"))
    assert (run.status, [one.status for one in run.calls]) == ("stopped", ["completed"] * 2)
    assert f"carry on with resume(&#39;{mode}&#39;)" in ended.html[-1]
    resume = call(mode, f"payer('ABC').resume('{mode}')")
    assert kernel(f"({resume}).output").value == "'All paid.'"
    assert (folder / "ledger").read_text() == "ABC"


def test_a_run_goes_on_after_the_kernel_is_restarted_in_the_middle_of_a_call(kernel, folder):
    (folder / "stall-B").touch()
    kernel.start("payer('ABC').run('Pay.', thread_id='restart')")
    wait_until(lambda: (folder / "ledger").read_text() == "AB")

    kernel.restart()
    kernel(SETUP)
    waiting = kernel("payer('ABC').resume('restart')")
    (typed,), (resolve,) = waiting.widgets(_model_name="TextModel"), waiting.widgets(description="Resolve")
    assert "first" in kernel.click(resolve).widget_values()[-1]
    kernel.set(typed, value='{"order": "B"}')
    kernel.set(*waiting.widgets(_model_name="CheckboxModel"), value=True)
    done = kernel.click(resolve)

    assert "Crashed. Resumed" in done.html[-1] and "All paid." in done.html[-1]
    assert kernel("[call.result for call in payer('').runs.get('restart').calls]").value == (
        "[Receipt(order='A'), {'order': 'B'}, Receipt(order='C')]"
    )
    assert (folder / "ledger").read_text() == "ABC"
    (folder / "stall-B").unlink()


def test_buttons_decide_once_and_carry_the_run_on(kernel, folder):
    first = kernel("payer('AB', approval=True).run('Pay.', thread_id='buttons')")
    stale = kernel("payer('').runs.get('buttons')")

    second = kernel.click(*first.widgets(description="Approve"))
    assert "already decided" in " ".join(kernel.click(*stale.widgets(description="Reject")).widget_values())
    kernel.set(*second.widgets(_model_name="TextModel"), value="Too much.")
    last = kernel.click(*second.widgets(description="Reject"))

    run = Runs(folder / "runs.db").get("buttons")
    assert [(made.action, made.value) for made in run.decisions] == [("approve", None), ("reject", "Too much.")]
    assert (run.status, (folder / "ledger").read_text()) == ("completed", "A")
    assert "All paid." in last.html[-1] and not last.widgets(description="Approve")


def test_an_answer_stays_text_unless_its_schema_or_its_person_says_otherwise(kernel, folder):
    kernel(
        "from langgraph.types import interrupt\n"
        "def ask():\n"
        "    return [interrupt('Zip?'), interrupt('Count?'), interrupt('Sure?', response_schema={'type': 'boolean'})]\n"
        "asker = Agent(ScriptedModel([{'name': 'ask'}, '**Done**']), [ask], checkpointer='runs.db')"
    )
    shown = kernel("asker.run('Go.', thread_id='asks')")

    for is_json in (False, True):
        kernel.set(*shown.widgets(_model_name="TextModel"), value="10115")
        kernel.set(*shown.widgets(_model_name="CheckboxModel"), value=is_json)
        shown = kernel.click(*shown.widgets(description="Answer"))
    last = kernel.click(*shown.widgets(description="No"))

    assert Runs(folder / "runs.db").get("asks").calls[0].result == ["10115", 10115, False]
    assert "<strong>Done</strong>" in last.html[-1] and "attempts" not in last.html[-1]


def test_running_a_cell_again_redefines_its_tools_and_classes(kernel):
    cell = "@tools.tool\ndef answer():\n    print('in the handler')\n    return Receipt(order='{}')"
    kernel("tools = ToolRegistry(); model = ScriptedModel([{'name': 'answer'}, 'Done.']); agent = Agent(model, tools)")
    kernel(cell.format("old"))
    kernel("agent.run('Go.', thread_id='again'); Old = Receipt")
    kernel(SETUP)

    assert kernel(cell.format("new")).error is None
    for _ in range(2):  # What a handler prints goes to the cell that is running, whichever thread serves it.
        ran = kernel("agent.run('Go.').calls[0].result")
        assert (ran.value, ran.printed) == ("Receipt(order='new')", "in the handler\n")
    assert kernel("type(agent.runs.get('again').calls[0].result) is Receipt").value == "True"
    assert "already a tool" in kernel(f"{cell}\n{cell}").error
    kernel("tools.register(toolkits.files('.'))")
    assert (
        kernel("tools.register(toolkits.files('.').only('read_file')); list(tools)").value == "['answer', 'read_file']"
    )


def test_the_live_display_streams_a_reply_and_can_be_turned_off(kernel):
    kernel(
        "class Slow(ScriptedModel):\n"
        "    def _stream(self, *args, **options):\n"
        "        for chunk in super()._stream(*args, **options):\n"
        "            yield chunk\n"
        "            while Path('stall-model').exists(): time.sleep(0.01)\n"
        "Path('stall-model').touch()"
    )
    request = kernel.start("Agent(Slow(['Halfway there.'])).run('Go.').output")
    shown = kernel.finish(request, until=lambda cell: any("Halfway" in html for html in cell.html))
    assert "there" not in shown.html[-1]
    kernel.interrupt()
    kernel.finish(request)

    quiet = kernel(
        "os.environ['AGENT_RUNTIME_LIVE'] = '0'; Agent(Slow([lambda _: time.sleep(0.7) or 'Hi.'])).run('Go.').output"
    )
    kernel("del os.environ['AGENT_RUNTIME_LIVE']; Path('stall-model').unlink()")
    assert (quiet.value, quiet.html) == ("'Hi.'", [])


def test_an_agent_sees_the_figure_and_the_error_of_an_earlier_cell(kernel):
    kernel("workspace = ToolRegistry(toolkits.workspace())")
    drawn = kernel("import matplotlib.pyplot as plt; plt.bar(['a', 'b'], [3, 4]); plt.title('Sales'); plt.show()")
    kernel("total = 7; 1 / 0")

    assert "image/png" in drawn.of("display_data")[0]["data"]
    assert "bars of 3, 4" in kernel("workspace.call('see_figure')[0]['text']").value
    assert "1 / 0" in kernel("workspace.call('last_traceback')").value
    assert "async def pay" in kernel("workspace.call('show_source', {'name': 'pay'})").value
    names = kernel("[one['name'] for one in workspace.call('list_variables')['variables']]").value
    assert "'total'" in names and "'Out'" not in names and "'exit'" not in names


def test_a_second_interrupt_leaves_code_that_runs_on_and_the_notebook_still_prints(kernel, folder, mode):
    (folder / "stall-code").touch()
    kernel(
        """code = "Path('began').touch()\\nwhile Path('stall-code').exists(): time.sleep(0.01)"\n"""
        "kit = toolkits.workspace().configure('run_code', approval=False)\n"
        "coder = Agent(ScriptedModel([{'name': 'run_code', 'args': {'code': code}}]), kit, checkpointer='runs.db')"
    )
    request = kernel.start(call(mode, f"coder.run('Go.', thread_id='twice {mode}')"))
    wait_until((folder / "began").exists)

    kernel.interrupt()
    kernel.finish(request, until=lambda cell: "Another interrupt leaves now" in "".join(cell.html))
    kernel.interrupt()
    kernel.finish(request)

    run = Runs(folder / "runs.db").get(f"twice {mode}")
    assert (run.status, run.calls[0].status, kernel("print('heard')").printed) == ("stopped", "in_doubt", "heard\n")
    for name in ("stall-code", "began"):
        (folder / name).unlink()
