"""The command, run for real."""

import os
import pty
import runpy
import signal
import sys
from dataclasses import dataclass

from tests.support import processes


@dataclass
class Done:
    code: int
    out: str
    err: str


def _main(words, folder, environment, files):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for number, (name, mode) in enumerate(zip(files, "rww", strict=True)):
        stream = open(name, mode, encoding="utf-8", buffering=1)  # noqa: SIM115
        os.dup2(stream.fileno(), number)
        setattr(sys, ("stdin", "stdout", "stderr")[number], stream)
    sys.argv = ["agent-runtime", *words]
    runpy.run_module("agent_runtime", run_name="__main__")


class Cli:
    """The real command in a real process, forked from one that has the libraries loaded."""

    def __init__(self, folder, label=""):
        self.folder = folder
        self.files = [folder / f".{label}{name}" for name in ("in", "out", "err")]

    def start(self, *words, typed="", files=None, **variables):
        self.files[0].write_text(typed)
        return processes.start(_main, list(map(str, words)), self.folder, os.environ | variables, files or self.files)

    def finish(self, process):
        return Done(processes.finish(process), self.files[1].read_text(), self.files[2].read_text())

    def __call__(self, *words, typed=""):
        return self.finish(self.start(*words, typed=typed))

    def on_a_terminal(self, *words):
        ours, theirs = pty.openpty()
        processes.finish(self.start(*words, files=[os.ttyname(theirs)] * 3))
        os.close(theirs)
        shown = b""
        with open(ours, "rb", buffering=0) as terminal:
            while True:
                try:
                    shown += terminal.read(65536)
                except OSError:
                    return shown.decode()
