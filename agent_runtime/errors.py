"""What the runtime raises."""


class InvalidDecision(ValueError):
    """A decision was refused, and nothing changed."""


class NotAllowed(InvalidDecision, PermissionError):
    """This person may not do that, and nothing changed."""


class UnknownSchedule(LookupError, ValueError):
    """No schedule has this name."""


class CannotLoad(ValueError):
    """The app, or the function, that a reference names is not there, or its file ends in an error."""


class Failure(Exception):
    """Ends a run as failed, for a reason that is already in plain words."""


class Abandoned(BaseException):
    """Unwinds the graph of a run that is over. Not an `Exception`, so that no tool or node can swallow it."""
