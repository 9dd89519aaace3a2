"""A real Jupyter kernel, driven as a front end drives it."""

import sys
import uuid
from dataclasses import dataclass, field

from jupyter_client import KernelManager
from jupyter_client.connect import port_names
from traitlets.config import Config

from tests.support.ports import free_port


def kernel_config():
    """Jupyter's own choice of ports can be taken by another test before the kernel binds them."""
    return Config(KernelManager={"cache_ports": False, **{name: free_port() for name in port_names}})


@dataclass
class Cell:
    """All that the kernel sent in answer to one message."""

    messages: list = field(default_factory=list)

    def of(self, *kinds):
        return [message["content"] for message in self.messages if message["msg_type"] in kinds]

    @property
    def error(self):
        return next((f"{error['ename']}: {error['evalue']}" for error in self.of("error")), None)

    @property
    def value(self):
        assert self.error is None, "\n".join(self.of("error")[0]["traceback"])
        return next((result["data"]["text/plain"] for result in self.of("execute_result")), None)

    @property
    def printed(self):
        return "".join(stream["text"] for stream in self.of("stream"))

    @property
    def html(self):
        shown = self.of("display_data", "update_display_data", "execute_result")
        return [one["data"]["text/html"] for one in shown if "text/html" in one["data"]]

    def widgets(self, **state):
        """The ids of the widgets that were made with this state."""
        return [one["comm_id"] for one in self.of("comm_open") if state.items() <= one["data"]["state"].items()]

    def widget_values(self):
        return [str(one["data"].get("state", {}).get("value", "")) for one in self.of("comm_msg")]


class Kernel:
    def __init__(self, folder):
        self._manager = KernelManager(config=kernel_config())
        self._manager.kernel_spec.argv[0] = sys.executable
        self._manager.start_kernel(cwd=str(folder))
        self._connect()

    def close(self):
        self._client.stop_channels()
        self._manager.shutdown_kernel(now=True)

    def __call__(self, code):
        return self.finish(self.start(code))

    def start(self, code):
        return self._client.execute(code, stop_on_error=False)

    def finish(self, request, until=None):
        """The cell once the kernel is idle, or as soon as `until` holds of it."""
        cell = Cell()
        while not (until and until(cell)):
            message = self._client.get_iopub_msg(timeout=60)
            if message["parent_header"].get("msg_id") == request:
                if message["content"].get("execution_state") == "idle":
                    assert until is None, cell.error
                    break
                cell.messages.append(message)
        return cell

    def interrupt(self):
        self._manager.interrupt_kernel()

    def restart(self):
        """As abrupt as a front end's restart of a busy kernel."""
        self._client.stop_channels()
        self._manager.restart_kernel(now=True)
        self._connect()

    def click(self, widget):
        return self._send(widget, {"method": "custom", "content": {"event": "click"}})

    def set(self, widget, **state):
        return self._send(widget, {"method": "update", "state": state, "buffer_paths": []})

    def _send(self, widget, data):
        message = self._client.session.msg("comm_msg", {"comm_id": widget, "data": data})
        message["header"]["msg_id"] = message["msg_id"] = uuid.uuid4().hex
        self._client.shell_channel.send(message)
        return self.finish(message["msg_id"])

    def _connect(self):
        self._client = self._manager.client()
        self._client.start_channels()
        self._client.wait_for_ready(timeout=60)
