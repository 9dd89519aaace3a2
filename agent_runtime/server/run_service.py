"""All that a caller can change, and who may. The API and the console both go through here."""

import asyncio
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Any

from starlette.concurrency import run_in_threadpool

from agent_runtime import Agent, Pending, Run, ThreadBusy, UnknownThread, Workflow, principals
from agent_runtime.overview import Overview
from agent_runtime.principals import Actor
from agent_runtime.registry import ToolRegistry
from agent_runtime.registry.definition.roles import ROLES, highest
from agent_runtime.registry.errors import suggestion
from agent_runtime.registry.schema.data import plain
from agent_runtime.server.host import Host
from agent_runtime.server.replies import Refused, as_told_to
from agent_runtime.server.tenant_runs import TenantRuns
from agent_runtime.values import Schedule

CALL_WAIT_SECONDS = 30.0
MAX_DEPTH = 64
_MAX_SIZE = 100_000_000  # More than a body of the largest size can hold.


class RunService:
    """For one request of one caller. Whatever is accepted is queued, so it outlives the request and the process."""

    def __init__(self, host: Host, caller: Actor, app_name: str | None = None) -> None:
        """With no `app_name`, its app is the server's first."""
        if app_name is not None and app_name not in host.apps:
            raise Refused(404, f"This server has no app {app_name!r:.80}. {suggestion(app_name, host.apps)}")
        self._host = host
        self.caller = caller
        self.role = caller.role or "observer"
        self.runs = host.runs if caller.tenant is None else TenantRuns(host.runs, caller)
        self.overview = Overview(self.runs, caller.tenant)
        self.apps = host.apps
        self.app = host.apps.get(app_name or next(iter(host.apps), ""))
        self.direct = host.direct.get(self.app.name) if self.app else None
        self.tools = self.direct.tools if self.direct else ToolRegistry()

    def of_app(self, name: str | None) -> "RunService":
        return self if name is None else RunService(self._host, self.caller, name)

    def of_thread(self, thread_id: str | None, app_name: str | None = None) -> "RunService":
        """For the app that is named, or else the one that runs the thread."""
        if app_name is None and thread_id is not None and len(self.apps) > 1:
            with suppress(UnknownThread):
                owner = self.runs.get(thread_id).name
                app_name = owner if owner in self.apps else None
        return self.of_app(app_name)

    def of_tool(self, name: str, app_name: str | None) -> "RunService":
        """For the app that is named, or else the first that has the tool."""
        having = (app for app, direct in self._host.direct.items() if name in direct.tools)
        return self.of_app(app_name or next(having, None))

    def needed_role(self, run: Run, pending: Pending | None = None) -> str:
        """Steering a run reaches all that it may use, and a nested run's decisions move its parents on too."""
        needs: list[str | None] = ["operator"]
        if run.role:
            needs.append(run.role)
        elif self.app:
            needs.append(self.app.role)
        if pending:
            needs.append(pending.role)
        seen = {run.thread_id}
        with suppress(UnknownThread):
            while run.parent and run.parent not in seen:
                seen.add(run.parent)
                run = self.runs.get(run.parent)
                needs.append(run.role)
        return max(filter(None, needs), key=ROLES.index)

    def runner_of(self, run: Run) -> Agent | Workflow | None:
        """A thread that a graph saved on its own has no name, and the app may take it over."""
        for app in (self.app, *self.apps.values(), *self._host.direct.values()):
            if app and run.name in (app.name, ""):
                return app
        return None

    def send(
        self,
        input: Any,
        *,
        thread_id: str | None,
        run_role: str | None = None,
        variables: Mapping[str, Any] | None = None,
        key: str | None = None,
        at: datetime | None = None,
        if_busy: str = "reject",
        labels: Mapping[str, str] | None = None,
    ) -> Run:
        app, run_role = self._app_and_role(input, thread_id, run_role)
        options = {"thread_id": thread_id, "role": run_role, "variables": variables, "request_id": key}
        return self._submit(app, input, at=at, if_busy=if_busy, labels=labels, by=self.caller, **options)

    def signal(self, thread_id: str, name: str, value: Any, key: str | None, by: str | None) -> Run:
        self.steered(thread_id, "Sending it a signal")
        run = self.runs.signal(thread_id, name, value, request_id=key, by=self._named(by))
        self._host.wake()
        return run

    def schedule(self, name: str, /, *, cron: str, input: Any, **options: Any) -> Schedule:
        app, options["role"] = self._app_and_role(input, options["thread_id"], options["role"])
        self._check_schedules(name, app.name, self.caller.tenant)
        _check_sizes(input, options["variables"])
        try:
            return app.schedule(name, cron, input, by=self.caller, **options)
        except TypeError as error:
            raise ValueError(str(error)) from None

    def unschedule(self, name: str, app_name: str | None, tenant: str | None) -> None:
        if app_name is None and self.app is not None and len(self.apps) == 1:
            app_name = self.app.name
        self._check_schedules(name, app_name, tenant)
        try:
            self.runs.unschedule(name, app=app_name, tenant=tenant, by=self.caller)
        except LookupError as error:
            raise Refused(404, str(error)) from None

    def resume(self, thread_id: str) -> Run:
        run = self.steered(thread_id, "Resuming it")
        app = self.runner_of(run)
        if app is None:
            raise _not_ours(run)
        if run.parent:
            raise Refused(409, f"Thread {thread_id!r} is part of the run {run.parent!r}. Resume that one.")
        return self._submit(app, None, thread_id=thread_id)

    def cancel(self, thread_id: str) -> Run:
        self.steered(thread_id, "Cancelling it")
        return self.runs.cancel(thread_id, by=self.caller)

    def fork(self, source: str, at: str | int | None, thread_id: str | None) -> Run:
        self.steered(source, "Forking it")
        check_new_id(thread_id)
        return self.runs.fork(source, at=at, thread_id=thread_id, by=self.caller)

    def decide(self, thread_id: str, pending_id: str, action: str, value: Any, by: str | None) -> Run:
        run = self.steered(thread_id, "Deciding for it")
        pending = next((one for one in run.pending if one.id == pending_id), None)
        if pending is None:  # Its role could not be checked, so it must not be decided even if it has just come up.
            raise self.not_waiting(run, pending_id)
        self._require(self.needed_role(run, pending), f"Deciding on {pending.tool or pending_id}")
        run = self.runs.decide(thread_id, pending_id, action, value=value, by=self._named(by))
        root = self._root_of(run)
        app = self.runner_of(root)
        # One that its own program started is carried on here too. A decision has queued any other already.
        if app and root.status == "waiting" and not root.parent:
            with suppress(ThreadBusy):  # Someone else has resumed it first.
                app.submit(None, thread_id=root.thread_id)
        self._host.wake()
        return self.runs.get(run.thread_id)

    def not_waiting(self, run: Run, pending_id: str) -> Exception:
        made = next((one for one in run.decisions if one.id == pending_id), None)
        if made is None:
            return ValueError(f"Thread {run.thread_id!r} does not wait for {pending_id!r}. It is {run.status}.")
        by = f", by {made.by}" if made.by else ""
        return Refused(409, f"That is already decided: {made.action}{by}.")

    def said_so_far(self, run: Run) -> str:
        """Of a reply that a model is still writing."""
        said = self._host.feed.said_so_far(run.thread_id) if run.status == "running" else ""
        is_saved = said and any(last.type == "ai" and last.text.startswith(said) for last in run.messages[-1:])
        return "" if is_saved else said

    def for_caller(self, text: str) -> str:
        return as_told_to(self.caller, text, self.runs.location)

    def describe(self, name: str) -> dict[str, Any]:
        try:
            return self.tools.describe(name) | {"app": self.app and self.app.name}
        except KeyError as error:
            raise Refused(404, str(error)) from None

    def validate(self, name: str, args: Any) -> dict[str, Any]:
        """With their defaults, and without the fixed ones, which are the configuration's own business."""
        self.describe(name)
        fixed = self.tools[name].get("fixed") or ()
        return {key: value for key, value in self.tools.validate(name, args).items() if key not in fixed}

    async def call(self, name: str, args: Any, variables: Mapping[str, Any] | None, key: str | None) -> Run:
        """Waits a while for the call to end, or to come to need a person."""
        run = await run_in_threadpool(self._begin_call, name, args, variables, key)
        deadline = time.monotonic() + CALL_WAIT_SECONDS
        pause = 0.02
        while run.status in ("queued", "running") and time.monotonic() < deadline and not self._host.is_draining:
            pause = min(pause * 1.3, 0.5)
            await asyncio.sleep(pause)
            run = await run_in_threadpool(self.runs.get, run.thread_id)
        return run

    def _begin_call(self, name: str, args: Any, variables: Mapping[str, Any] | None, key: str | None) -> Run:
        tool = self.describe(name)
        self._require(max("operator", tool["role"], key=ROLES.index), f"Calling {name}")
        if not tool["enabled"]:
            raise Refused(403, f"{name} is switched off.")
        self.validate(name, args)
        assert self.direct is not None
        run_role = min(self.role, max(tool["role"], self.direct.role, key=ROLES.index), key=ROLES.index)
        return self._submit(
            self.direct,
            {"tool": name, "args": args},
            role=run_role,
            variables=variables,
            request_id=key,
            by=self.caller,
        )

    def _app_and_role(self, input: Any, thread_id: str | None, run_role: str | None) -> tuple[Agent | Workflow, str]:
        """For an input that this caller may send."""
        if run_role:
            self._require(run_role, f"Starting a run as {run_role}")
        else:
            self._require("operator", "Starting a run")
        if self.app is None:
            raise Refused(409, "This server was started with no app, so it cannot run anything.")
        if input is None or (isinstance(self.app, Agent) and not isinstance(input, str)):
            wanted = "the message, as text" if self.direct else "the state to start from"
            raise ValueError(f"input must be {wanted}.")
        run = None
        if thread_id is not None:
            try:
                run = self.steered(thread_id, "Sending it a message")
            except UnknownThread:
                check_new_id(thread_id)
        if run and self.runner_of(run) is not self.app:
            if run.name in self.apps:
                raise Refused(409, f"Thread {run.thread_id!r} belongs to {run.name!r}, not to {self.app.name!r}.")
            raise _not_ours(run)
        # Always named, so that a thread which another caller has made or raised meanwhile cannot lend its role.
        return self.app, run_role or (run and run.role) or min(self.role, self.app.role, key=ROLES.index)

    def _check_schedules(self, name: str, app_name: str | None, tenant: str | None) -> None:
        """Changing one needs the role of its runs. Where that is not known here, it may be the highest."""
        self._require("operator", "Changing a schedule")
        for schedule in self.runs.schedules(tenant=tenant):
            if schedule.name != name or app_name not in (None, schedule.app):
                continue
            needed = schedule.role or "admin"
            if not schedule.role and schedule.app in self.apps:
                needed = self.apps[schedule.app].role
            if not schedule.role and schedule.thread_id:
                with suppress(UnknownThread):
                    needed = self.runs.get(schedule.thread_id).role or needed
            self._require(needed, f"Changing the schedule {name!r}")

    def _require(self, needed: str, what: str) -> None:
        principals.require(self.caller, highest("operator", needed), what)

    def _named(self, name: str | None) -> Actor:
        """A name that the caller gives stands only where it has no checked one."""
        if not self.caller.is_checked:
            return replace(self.caller, name=name or None)
        return replace(self.caller, claimed=None if name == self.caller.name else name)

    def _root_of(self, run: Run) -> Run:
        """Its topmost parent that still exists, or the run itself."""
        with suppress(UnknownThread):
            for _ in range(MAX_DEPTH):
                if not run.parent:
                    break
                run = self.runs.get(run.parent)
        return run

    def steered(self, thread_id: str, what: str) -> Run:
        self._require("operator", what.replace(" it", " a run"))
        run = self.runs.get(thread_id)
        self._require(self.needed_role(run), f"Thread {thread_id!r} may use the tools of a higher role. {what}")
        return run

    def _submit(self, app: Agent | Workflow, input: Any, **options: Any) -> Run:
        _check_sizes(input, options.get("variables"))
        try:
            run = app.submit(input, **options)
        except TypeError as error:
            raise ValueError(str(error)) from None
        self._host.wake()
        return run


def outcome(run: Run) -> dict[str, Any]:
    """Of a direct call."""
    call = run.calls[0] if run.calls else None
    if run.status != "completed":
        return {"status": run.status, "result": None, "error": run.reason}
    if call is None:
        return {"status": "failed", "result": None, "error": run.output.get("error")}
    return {"status": call.status, "result": call.result, "error": call.error}


def check_size(name: str, value: Any) -> None:
    try:
        plain(value, max_depth=MAX_DEPTH + 1, max_size=_MAX_SIZE)
    except ValueError as error:
        raise ValueError(f"{name} is {error}.") from None


def _check_sizes(input: Any, variables: Any) -> None:
    check_size("The input", input)
    check_size("A variable", variables)


def _not_ours(run: Run) -> Refused:
    return Refused(409, f"Thread {run.thread_id!r} belongs to {run.name!r}, which this server does not run.")


def check_new_id(thread_id: str | None) -> None:
    if thread_id in (".", ".."):
        raise ValueError(f"A URL cannot hold the thread id {thread_id!r}. Choose another.")
