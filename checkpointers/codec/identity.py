"""The bytes by which an input is known: for a repeated request, and for a run that a node starts again.

Their digests are stored, and idempotency keys are made from them. So for any value that format 1 could pack, they must
stay the bytes of format 1, whatever form the value is stored in today.
"""

from typing import Any

from agent_runtime.checkpointers.codec import classes
from agent_runtime.checkpointers.codec.encoding import Tag
from agent_runtime.checkpointers.codec.lists import Path
from agent_runtime.checkpointers.codec.packer import Packer, dump
from agent_runtime.checkpointers.errors import Unstorable


class _Format1Packer(Packer):
    def _object(self, value: Any, path: Path, depth: int) -> Any:
        return self._tagged(Tag.OBJECT, classes.remember(type(value)), classes.fields_of(value), path, depth)


def identity(value: Any) -> bytes:
    try:
        return _Format1Packer(take_apart=lambda _: None).pack(value)
    except Unstorable:
        return dump(value)
