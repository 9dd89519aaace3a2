from langgraph.checkpoint.conformance import checkpointer_test, validate

from agent_runtime.checkpointers import open_checkpointer


async def test_the_whole_conformance_suite_passes(db):
    @checkpointer_test(name="ours")
    async def saver():
        yield open_checkpointer(db)

    report = await validate(saver)

    assert [failure for result in report.results.values() for failure in result.failures] == []
    assert sum(result.tests_passed for result in report.results.values()) == 81
