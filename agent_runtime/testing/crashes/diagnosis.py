"""Judging one disturbed run, and saying whose code is to blame and how to mend it."""

from collections import Counter

from agent_runtime.checkpointers.runs.states import RunStatus
from agent_runtime.display.crash_report import Trial
from agent_runtime.testing.crashes.baseline import Baseline, Seen
from agent_runtime.testing.crashes.effects import Difference, Facts
from agent_runtime.testing.crashes.protocol import Code, CodeKind, Did, Trouble

UNDISTURBED = "undisturbed"

_INTO_A_TOOL = (
    "A node, with any middleware in it, starts again from its top after a crash or a wait. Move this effect into a "
    "tool, and call that."
)
_OUT_OF_THE_IMPORT = "It happens each time that a process loads the app. Move it into a tool, or into reset()."
_NOT_READ_ONLY = "It is marked read_only, and so is run again freely, but it writes. Take read_only away."
_NOT_IDEMPOTENT = (
    "Its on_crash is retry, but running it again has its effect again. Send current_call().idempotency_key to a "
    "receiver that honours it, or leave on_crash at ask."
)
_RECONCILE_MISSED = (
    "Its reconcile returned None, though the call had taken effect. Have it look the call up by the idempotency_key "
    "that the handler sent, and return the result."
)
_RECONCILE_IMAGINED = (
    "Its reconcile returned a result, though the call had not taken effect. It must return None unless it finds this "
    "very call, by its idempotency_key."
)
_SENT_AGAIN = (
    "Its handler, or its HTTP client, sent the request again when the reply was lost. Let the error reach the runtime, "
    "or send current_call().idempotency_key with every try."
)
_CALLED_AGAIN = (
    "It was called again as a new call. Do not catch its OutcomeUnknown to call it again, and give it the same "
    "arguments each time that its node runs."
)
_SKIPPED = (
    "Its handler ran again and left this undone. Record a piece of work as done, with current_call().save or "
    "elsewhere, only after it has taken effect."
)
_RECONCILE_DIFFERS = "Its reconcile returned something other than its handler does. Have it return the same result."
_IN_MEMORY = (
    "Something that it needs was only in the memory of the process that died. Keep that in the graph's state, in a "
    "tool's result, or in a store on a database."
)
_ASK_THE_RECEIVER = "With a reconcile, or an idempotency key and on_crash: retry, such a run goes on by itself."
_OTHER_ARGUMENTS = (
    "Its node called it with other arguments after the crash. Make them in an earlier node, or in a tool."
)
_STUCK = "Look for a lock, a file or a connection that the dead process has left behind."


def judge(seen: Seen, baseline: Baseline) -> Trial:
    assert seen.point is not None
    point, moment = seen.point.name, _moment_of(seen)
    rest = seen.rest
    was_disturbed = any(step.did is Did.WAS_DISTURBED for step in seen.steps)
    if rest is None:
        return _fault(seen, _last_running(seen), seen.why_no_rest, _STUCK)
    is_in_doubt = bool(rest.doubts)
    has_lost_a_read = seen.point.trouble is Trouble.LOST_REPLY and _is_read_only(seen, seen.point.tool)
    if is_in_doubt or has_lost_a_read:
        # The run has stopped short, or has rightly gone another way. Only a repeat is a fault.
        repeated = baseline.too_much(seen.end)
        if rest.status != RunStatus.WAITING:
            repeated = list(filter(baseline.has_had, repeated))
        if repeated:
            return _effects_fault(seen, baseline, Difference(repeated))
        if not is_in_doubt:
            return Trial(point, moment, "safe")
        fix = _OTHER_ARGUMENTS if rest.doubts[0] in rest.diverged else _ASK_THE_RECEIVER
        return Trial(point, moment, "in_doubt", tool=rest.doubts[0], fix=fix)
    difference = baseline.effects.difference(seen.end, baseline.run.end)
    if rest.status != RunStatus.COMPLETED and not baseline.too_much(seen.end):
        problem = f"The run could not finish. It is {rest.status}: {rest.reason}"
        reconciled = seen.did(Did.FOUND_IT_DONE)
        if reconciled:
            return _fault(seen, reconciled[0], problem, _RECONCILE_DIFFERS, lost=difference.missing)
        return _fault(seen, _last_running(seen), problem, _IN_MEMORY, lost=difference.missing)
    if difference.extra or difference.missing:
        return _effects_fault(seen, baseline, difference)
    broken = baseline.effects.broken_link(seen.end)
    if broken:
        problem = f"These have one id in an undisturbed run, and here they do not: {'; '.join(map(str, broken))}"
        return _fault(seen, next(iter(baseline.makers_of(broken[-1])), None), problem, _IN_MEMORY)
    if baseline.outputs.difference(seen.output, baseline.run.output).extra:
        return _output_fault(seen, baseline)
    return Trial(point, moment, "safe" if was_disturbed else "not_reached")


def faults_without_a_crash(baseline: Baseline) -> list[Trial]:
    return [
        Trial(
            UNDISTURBED,
            "With no crash, when the node went on after a wait",
            "fault",
            node=change.makers[0].name,
            repeated=(str(change.fact),),
            problem=f"Repeated: {change.fact}",
            fix=_INTO_A_TOOL,
        )
        for change in baseline.repeats_of_its_own()
    ]


def _effects_fault(seen: Seen, baseline: Baseline, difference: Difference) -> Trial:
    repeated = [fact for fact in baseline.too_much(seen.end) if fact in difference.extra]
    lost = [fact for fact in difference.missing if fact.is_item or all(fact.path != one.path for one in repeated)]
    if not repeated and not lost:  # Something that a whole run removes again is still there.
        repeated = difference.extra
    said = []
    for fact in repeated[:3]:
        expected = [one.text for one in baseline.run.end if one.path == fact.path and not one.is_item]
        if expected and not fact.is_item:
            said.append(f"Changed: {fact}, and should be {expected[0]}")
        else:
            said.append(f"{'Repeated' if baseline.has_had(fact) else 'Added'}: {fact}")
    for fact in lost[:3]:
        found = [one.text for one in seen.end if one.path == fact.path and not one.is_item]
        said.append(f"Lost: {fact}, which is only {found[0]}" if found and not fact.is_item else f"Lost: {fact}")
    if any(map(baseline.has_had, repeated)) or not lost:
        code, fix = _why_repeated(seen, baseline, baseline.makers_of(repeated[0]))
    else:
        code, fix = _why_lost(seen, baseline, baseline.makers_of(lost[0]))
    return _fault(seen, code, "; ".join(said), fix, repeated=repeated, lost=lost)


def _why_repeated(seen: Seen, baseline: Baseline, makers: list[Code]) -> tuple[Code | None, str]:
    assert seen.point is not None
    again = _run_again(seen, baseline)
    suspects = [code for code in makers if (code.kind, code.name) in again]
    if not suspects and seen.point.trouble is Trouble.LOST_HTTP_REPLY:
        return Code(CodeKind.TOOL, seen.point.tool), _SENT_AGAIN
    if not suspects:
        return next(iter(makers), None), _IN_MEMORY
    code = suspects[-1]
    if code.kind is CodeKind.IMPORT:
        return code, _OUT_OF_THE_IMPORT
    if code.kind is CodeKind.NODE:
        return code, _INTO_A_TOOL
    if code.read_only:
        return code, _NOT_READ_ONLY
    if code.name in _names(seen.did(Did.FOUND_NOTHING)):
        return code, _RECONCILE_MISSED
    if code.on_crash == "retry":
        return code, _NOT_IDEMPOTENT
    return code, _CALLED_AGAIN


def _why_lost(seen: Seen, baseline: Baseline, makers: list[Code]) -> tuple[Code | None, str]:
    tools = [code for code in makers if code.kind is CodeKind.TOOL]
    reconciled = seen.did(Did.FOUND_IT_DONE)
    for code in tools:
        if code.name in _names(reconciled):
            return code, _RECONCILE_IMAGINED
    if reconciled:
        return reconciled[0], _RECONCILE_DIFFERS
    for code in tools:
        if (code.kind, code.name) in _run_again(seen, baseline) and code.on_crash == "retry":
            return code, _SKIPPED
    return next(iter(makers), None), _IN_MEMORY


def _output_fault(seen: Seen, baseline: Baseline) -> Trial:
    problem = f"The effects are right, but the output is {seen.output[0]}, and should be {baseline.run.output[0]}"
    reconciled = seen.did(Did.FOUND_IT_DONE)
    if reconciled:
        return _fault(seen, reconciled[0], problem, _RECONCILE_DIFFERS)
    again = _run_again(seen, baseline)
    for code in seen.did(Did.BEGAN):
        if code.kind is CodeKind.TOOL and (code.kind, code.name) in again:
            return _fault(seen, code, problem, "When it runs again with the same key, have it return the same result.")
    return _fault(seen, _last_running(seen), problem, _IN_MEMORY)


def _fault(
    seen: Seen, code: Code | None, problem: str, fix: str, *, repeated: Facts | None = None, lost: Facts | None = None
) -> Trial:
    assert seen.point is not None
    return Trial(
        seen.point.name,
        _moment_of(seen),
        "fault",
        tool=code.name if code and code.kind is CodeKind.TOOL else None,
        node=code.name if code and code.kind is CodeKind.NODE else None,
        repeated=tuple(map(str, repeated or ())),
        lost=tuple(map(str, lost or ())),
        problem=problem,
        fix=fix,
    )


def _run_again(seen: Seen, baseline: Baseline) -> set[tuple[CodeKind, str]]:
    def starts(run: Seen) -> Counter[tuple[CodeKind, str]]:
        return Counter((code.kind, code.name) for code in run.did(Did.BEGAN))

    return set(starts(seen) - starts(baseline.run)) | _cut_short(seen)


def _cut_short(seen: Seen) -> set[tuple[CodeKind, str]]:
    """Code that ran just before the disturbance, and began again after it. A run that stops short may begin no more."""
    at = next((at for at, step in enumerate(seen.steps) if step.did is Did.WAS_DISTURBED), len(seen.steps))
    before = {step.code for step in seen.steps[:at] if step.did is Did.BEGAN}
    again = [step.code for step in seen.steps[at:] if step.did is Did.BEGAN and step.code in before]
    return {(code.kind, code.name) for code in again if code and code.kind is CodeKind.NODE}


def _last_running(seen: Seen) -> Code | None:
    return next((code for code in reversed(seen.did(Did.BEGAN)) if code.kind is not CodeKind.IMPORT), None)


def _is_read_only(seen: Seen, tool: str) -> bool:
    return any(code.read_only and code.name == tool for code in seen.did(Did.BEGAN))


def _names(codes: list[Code]) -> set[str]:
    return {code.name for code in codes}


def _moment_of(seen: Seen) -> str:
    point = seen.point
    assert point is not None
    if point.trouble is Trouble.AFTER_HANDLER:
        return f"Killed just after the handler of {point.tool} returned"
    if point.trouble is Trouble.LOST_REPLY:
        return f"The reply of {point.tool} was lost"
    if point.trouble is Trouble.LOST_HTTP_REPLY:
        return f"The reply to an HTTP request of {point.tool} was lost"
    side = "before" if point.trouble is Trouble.BEFORE_COMMIT else "after"
    where = "at the start of the run"
    for step in seen.steps:
        if step.did is Did.WAS_DISTURBED:
            break
        if step.code and step.code.kind is not CodeKind.IMPORT and step.did in (Did.BEGAN, Did.ENDED):
            where = f"{'in' if step.did is Did.BEGAN else 'after'} the {step.code.kind} {step.code.name}"
    return f"Killed {side} commit {point.number}, {where}"
