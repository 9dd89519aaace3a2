"""The families of the step under way: loading and storing them, and finding the calls that their branches left."""

import threading
from collections.abc import Iterator
from dataclasses import MISSING, dataclass, fields, replace
from functools import partial

from langgraph.errors import GraphBubbleUp

from agent_runtime.checkpointers.runs import calls
from agent_runtime.checkpointers.runs.call_record import CallRecord
from agent_runtime.checkpointers.runs.calls import digest
from agent_runtime.checkpointers.runs.lease import Lease
from agent_runtime.checkpointers.runs.states import CallState
from agent_runtime.compat import branch_hooks, running_task
from agent_runtime.compat.running_task import BranchStart, Numbered
from agent_runtime.context.place import Place
from agent_runtime.journal import branch_inputs, tries
from agent_runtime.journal.branch_failures import BranchFailures
from agent_runtime.journal.families import Branch, Family
from agent_runtime.journal.run_saver import RunSaver
from agent_runtime.journal.scopes import Scopes, key_of

_DEFAULTS = {field.name: field.default for field in fields(Branch) if field.name not in ("id", "fingerprint")}


@dataclass(frozen=True, slots=True)
class Stray:
    """A recorded call in a branch that has not been started again."""

    call: CallRecord
    family: Family
    branch_id: str | None  # None for a call that the first release recorded.

    @property
    def may_yet_be_met(self) -> bool:
        return self.branch_id in self.family.untaken


@dataclass(frozen=True, slots=True)
class _Parent:
    """A node, task or handler that has started branches."""

    place: Place
    checkpoint_id: str  # Of the root graph.
    family: Family
    failures: BranchFailures

    def begin_again(self) -> None:
        self.family.begin_again()
        self.failures.clear()


class Branches:
    def __init__(self, lease: Lease, saver: RunSaver) -> None:
        self._lease = lease
        self._saver = saver
        self._lock = threading.RLock()
        self._parents: dict[tuple[str, str], _Parent] = {}
        self._parent_of: dict[str, _Parent] = {}  # By the id of a branch that has been started.
        self._calls: dict[str, CallRecord] = {}  # Those of `_steps` that may write.
        self._by_branch: dict[str, dict[str, None]] = {}  # Their ids, oldest first.
        self._steps: set[int] = set()

    def keep_only(self, checkpoint_id: str | None) -> None:
        """Forget every other step. This one's tasks may have begun while its checkpoint was being committed."""
        with self._lock:
            self._parents = {key: one for key, one in self._parents.items() if one.checkpoint_id == checkpoint_id}
            self._parent_of = {id: one for id, one in self._parent_of.items() if one.checkpoint_id == checkpoint_id}
            self._calls = {}
            self._by_branch = {}
            self._steps = set()

    def start(self, place: Place, start: BranchStart) -> Numbered:
        """Raises `MixedUp`."""
        start = replace(start, name=digest(start.kind, start.name)[:4].hex())
        fingerprint = branch_inputs.fingerprint([start.name, start.input])
        around = branch_hooks.current_branches()
        with self._lock:
            parent = self._parent(place)
            signal = parent.family.held_like(start, fingerprint)
            if signal:
                raise signal  # A loop of retries has taken it for an error. A new branch would pay a second time.
            parent.failures.keep_before_branch(start, fingerprint)
            branch = parent.family.branches[parent.family.take(start, fingerprint).id]
            parent.failures.forget(branch.id)
            error = None if self._must_run_again(branch) else parent.failures.recorded(branch)
            self._parent_of[branch.id] = parent
        tries.on_next_try(partial(self._give_back, parent.family, branch.id))
        carries_on = branch.id in parent.family.given_back
        return Numbered(branch.number, (*around, branch.id), carries_on, partial(self._note_error, branch.id), error)

    def unsaved_graph(self, place: Place) -> str | None:
        """The id of the graph that saves nothing, if the code at this place is that of one."""
        with self._lock:
            for parent, branch in self._around():
                if not branch.is_saved and parent.place.handlers == place.handlers:
                    return branch.id
        return None

    def has_failed(self, branch_id: str) -> bool:
        """In the present try of its node."""
        with self._lock:
            parent = self._parent_of.get(branch_id)
            return parent is not None and branch_id in parent.failures

    def is_left_behind(self, place: Place) -> bool:
        """Whether the code at this place has outlived its branch, as a thread does when that is cancelled."""
        with self._lock:
            return any(
                branch.id in parent.failures and parent.place.handlers == place.handlers
                for parent, branch in self._around()
            )

    def hold(self, branch_ids: tuple[str, ...], signal: GraphBubbleUp) -> None:
        with self._lock:
            for branch_id in branch_ids:
                parent = self._parent_of.get(branch_id)
                if parent:
                    parent.family.held[branch_id] = signal

    def note(self, record: CallRecord) -> None:
        """Keep up with a commit."""
        with self._lock:
            if record.step in self._steps:
                self._keep(record)

    def retry_task(self, task_ns: str) -> None:
        with self._lock:
            for parent in self._parents.values():
                if parent.place.task_ns.startswith(task_ns):
                    parent.begin_again()

    def retry_handler(self, key: str) -> None:
        with self._lock:
            for parent in self._parents.values():
                if key in parent.place.handlers:
                    parent.begin_again()

    def strays(self, place: Place, tool: str) -> list[Stray]:
        """The calls of this tool that a new call in this context may be the repeat of."""
        found: list[Stray] = []
        with self._lock:
            for parent, branch in self._around():
                if parent.place.handlers == place.handlers:
                    strays = self._strays_of(parent.place, parent.family, branch)
                    found += [stray for stray in strays if stray.call.tool == tool]
        return [stray for stray in found if not stray.call.was_dropped_before(self._lease.turn)]

    def calls_after_failure(self, place: Place) -> list[CallRecord]:
        """If this context is in a branch that has failed, those of any tool that its node may have made instead."""
        found: list[CallRecord] = []
        with self._lock:
            for parent, branch in self._around():
                has_failed = any(one.failed for one in parent.family.earlier_selves(branch))
                if has_failed and parent.place.handlers == place.handlers:
                    self._load(self._saver.step)
                    in_its_scope = [call for call in self._calls.values() if call.scope == key_of(parent.place)]
                    found += [call for call in in_its_scope if call.graph is None]
                    found += [stray.call for stray in self._strays_of(parent.place, parent.family, branch)]
        return found

    def is_in_a_reported_failure(self, place: Place) -> bool:
        with self._lock:
            return any(
                one.reported
                for parent, branch in self._around()
                if parent.place.handlers == place.handlers
                for one in parent.family.earlier_selves(branch)
            )

    def keep_failures_before_call(self, place: Place) -> None:
        with self._lock:
            parent = self._parents.get(_key_of_parent(place))
            if parent:
                parent.failures.keep_before_call()

    def keep_failures_before_wait(self, scopes: Scopes) -> None:
        with self._lock:
            for parent in self._parents.values():
                scope = scopes.find(key_of(parent.place))
                parent.failures.keep_before_wait(is_a_call_held=scope is not None and scope.signal is not None)

    def reopen(self, ending: BaseException) -> None:
        with self._lock:
            for parent in self._parents.values():
                parent.failures.reopen_if_behind(ending)

    def reopen_replayed(self, task_ns: str) -> None:
        with self._lock:
            for parent in self._parents.values():
                if parent.place.task_ns.startswith(task_ns):
                    parent.failures.reopen_if_replayed()

    def were_started_by(self, key: str) -> bool:
        """Whether the handler of the call with this key has ever started a branch."""
        return calls.has_scope(self._lease, _scope_of_family(key))

    def is_side_by_side(self) -> bool:
        """Whether this context is in a branch that another lane than its node's own has started."""
        with self._lock:
            return any(branch.side_by_side for _, branch in self._around())

    def take_over(self, stray: Stray, place: Place) -> CallRecord | None:
        """The call as it now belongs to this place, or None if another was quicker."""
        with self._lock:
            call = self._calls[stray.call.id]
            is_left = stray.branch_id is None or stray.branch_id in (*stray.family.untaken, *stray.family.abandoned)
            if (call.scope, call.graph) != (stray.call.scope, stray.call.graph) or not is_left:
                return None
            if stray.branch_id is not None:  # If it came after all, its saved result would count this call twice.
                stray.family.retire(stray.branch_id)
            moved = replace(
                call,
                scope=key_of(place),
                handlers=place.handlers,
                branches=branch_hooks.current_branches(),
                graph=self.unsaved_graph(place),
            )
            self._keep(moved)
            return moved

    def _must_run_again(self, branch: Branch) -> bool:
        """If some calls do not say which graph made them, a failed one must come for its own, or another would."""
        if branch.is_saved or branch.raised is None:
            return False
        self._load(self._saver.step)
        return not all(call.says_its_graph for call in self._calls.values())

    def _give_back(self, family: Family, branch_id: str) -> None:
        with self._lock:
            family.give_back(branch_id)

    def _note_error(self, branch_id: str, error: BaseException) -> None:
        with self._lock:
            parent = self._parent_of.get(branch_id)
            if parent:
                parent.failures.note(branch_id, error)

    def _around(self) -> Iterator[tuple[_Parent, Branch]]:
        """The branches that this context is in."""
        for branch_id in branch_hooks.current_branches():
            parent = self._parent_of.get(branch_id)
            if parent:
                yield parent, parent.family.branches[branch_id]

    def _parent(self, place: Place) -> _Parent:
        key = _key_of_parent(place)
        if key not in self._parents:
            family = self._load_family(key[0], place, in_handler=_is_in_handler(place))
            checkpoint_id = running_task.root_checkpoint_id(running_task.config())
            self._parents[key] = _Parent(place, checkpoint_id, family, BranchFailures(family))
        return self._parents[key]

    def _load_family(self, name: str, place: Place, *, in_handler: bool) -> Family:
        scope = _scope_of_family(name)
        if calls.has_scope(self._lease, scope):
            self._lease.flush()
        rows = calls.in_scope(self._lease, scope, lenient=True)
        if in_handler:
            task_ns = digest(place.task_ns)[:4].hex()
            first_number = first_subgraph_of(name)
        else:
            task_ns = ""
            first_number = 0
        family = Family(
            name,
            task_ns,
            first_number,
            recorded=[Branch(id=row.id, fingerprint=row.fingerprint, **row.args) for row in rows],
            calls_in=partial(self._calls_in, {row.step for row in rows}),
            save=partial(self._save, scope),
        )
        if in_handler and place.handler is not None and place.handler.is_adopted:
            # The numbers name its subgraphs, in a stream and in what was saved before the tool was journalled.
            task = Place(place.task_ns, place.task_ns, place.checkpoint_id)
            family.reserve_number = self._parent(task).family.set_number_aside
        if self._lease.was is not None and self._saver.step == self._saver.first_step:
            family.has_unnumbered_calls = any(self._unnumbered(place))
        return family

    def _save(self, scope: bytes, branch: Branch) -> None:
        stored = {}
        for name, default in _DEFAULTS.items():
            value = getattr(branch, name)
            if default is MISSING or value != default:
                stored[name] = value
        row = CallRecord(scope, branch.id, self._lease.turn, "", branch.fingerprint, stored, state=CallState.BRANCH)
        calls.put_with_next_write(self._lease, replace(row, step=self._saver.step))

    def _calls_in(self, steps: set[int], branch_id: str) -> list[CallRecord]:
        for step in {*steps, self._saver.step}:
            self._load(step)
        return [self._calls[id] for id in self._by_branch.get(branch_id, ())]

    def _strays_of(self, parent: Place, family: Family, branch: Branch) -> Iterator[Stray]:
        for branch_id in family.may_stand_for(branch):
            for call in family.calls_in(branch_id):
                if call.handlers == parent.handlers:  # What a handler made stays with that handler's call.
                    yield Stray(call, family, branch_id)
        if branch.added and family.has_unnumbered_calls:
            yield from (Stray(call, family, None) for call in self._unnumbered(parent))

    def _unnumbered(self, parent: Place) -> Iterator[CallRecord]:
        """The first release did not record branches. Its calls in them are those of no scope that is known here."""
        self._load(self._saver.step)
        bare = [call for call in self._calls.values() if not (call.branches or call.handlers or call.forked)]
        known = {key_of(parent), calls.scope_key(parent.task_ns.partition("|")[0])}
        known |= {calls.scope_key(call.id) for call in bare}
        for call in bare:
            if call.task != parent.root_task or call.scope in known:
                continue
            if call.idempotency_key not in parent.handlers:
                yield call

    def _load(self, step: int) -> None:
        if step not in self._steps:
            self._steps.add(step)
            for record in calls.of_thread(self._lease.database, self._lease.key, step=step):
                self._keep(record)

    def _keep(self, record: CallRecord) -> None:
        if record.read_only or not (record.is_call or record.state is CallState.NESTED_RUN):
            return
        earlier = self._calls.get(record.id)
        if earlier and earlier.branches != record.branches:
            for branch_id in earlier.branches:
                del self._by_branch[branch_id][record.id]
        self._calls[record.id] = record
        for branch_id in record.branches:
            self._by_branch.setdefault(branch_id, {})[record.id] = None


def _is_in_handler(place: Place) -> bool:
    return place.handlers[-1:] == (place.name,)


def _key_of_parent(place: Place) -> tuple[str, str]:
    """The name of its family, and its task."""
    return place.name if _is_in_handler(place) else place.task_ns, place.task_ns


def _scope_of_family(name: str) -> bytes:
    return calls.scope_key(f"branches of {name}")


def first_subgraph_of(idempotency_key: str) -> int:
    """Handlers that share a task count their branches from numbers that lie far apart."""
    return int(idempotency_key[:8], 16) + 1
