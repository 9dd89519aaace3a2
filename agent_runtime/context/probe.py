"""The places at which a crash test looks into the calls of its own process. Anywhere else, they do nothing."""

from agent_runtime.checkpointers.runs.call_record import CallRecord
from agent_runtime.registry.calling.attempts import Ending
from agent_runtime.registry.definition.definition import Definition


class Probe:
    lets_notices_out = True

    def handler_begins(self, call: CallRecord, tool: Definition) -> None:
        return

    def handler_ended(self, call: CallRecord, ending: Ending) -> Ending:
        """The ending that the journal is to hear of."""
        return ending

    def reconciled(self, call: CallRecord, *, has_found: bool) -> None:
        return


active = Probe()
