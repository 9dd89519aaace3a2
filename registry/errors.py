"""What the registry raises, and what handlers may raise."""

import difflib
from collections.abc import Iterable


class DefinitionError(ValueError):
    """A tool, toolkit or model is described wrongly. The message says which, where, and what to change."""

    def __init__(self, message: str, *, key: object = None) -> None:
        super().__init__(message)
        self.key = key  # The key at fault, if one is, by which its line in a file is found.


class ToolError(Exception):
    """A call failed. Raise it in a handler to give the model your own words."""


class InvalidArguments(ToolError, ValueError):
    """The arguments do not fit the tool's schema, so the handler did not run."""


class OutcomeUnknown(ToolError):
    """The effect may or may not have happened. Raise it in a handler when a request was sent and no reply came."""


class ReplyOverdue(OutcomeUnknown):
    """The wait for a reply ran out, here or at a gateway. The receiver may still be working on the request."""


class CannotWait(ToolError):
    """A handler came to a wait, and may not start again from its top."""


class SignalTimeout(TimeoutError):
    """No signal came in time. Unlike other time-outs, it says nothing of any request."""


def suggestion(word: object, known: Iterable[str]) -> str:
    """A sentence to follow an error about a name: the nearest known one, or else some that are known."""
    names = list(known)
    near = difflib.get_close_matches(str(word)[:100], names, n=1)
    if near:
        return f"Did you mean {near[0]!r}?"
    if not names:
        return "There are none."
    listed = ", ".join(names[:30])
    if len(names) > 30:
        listed += ", ..."
    return f"Known: {listed}."
