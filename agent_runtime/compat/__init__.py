"""Every patch and private import of another library. Each is checked as it is imported, and acts only inside a run.

The registry and the checkpointers, which work alone, each have such a folder of their own.
"""

from agent_runtime.compat import branch_hooks, langgraph_patches, parent_commands, retry_hooks, store_hooks, tool_hooks

branch_hooks.install()
langgraph_patches.install()
parent_commands.install()
retry_hooks.install()
store_hooks.install()
tool_hooks.install()
