"""Parameters' descriptions, from docstrings as people write them."""

import pytest

from agent_runtime.registry import ToolRegistry


@pytest.mark.parametrize(
    "docstring",
    [
        "Pay.\n\nArgs:\n    order (str): The order\n        to pay.",
        "Pay.\nArgs:\n    order: The order to pay.",
        "Pay.\n\nArgs:\n    See the manual\n    order: The order to pay.",
        "Pay.\n\nKeyword Args:\n    order: The order to pay.",
        "Pay.\n\n:param\n:param str order: The order to pay.\n:return:",
        "Pay.\n\nParameters\n----------\norder : str\n    The order to pay.",
    ],
)
def test_a_parameter_is_described_by_its_docstring(docstring):
    def pay(order: str):
        pass

    pay.__doc__ = docstring

    shown = ToolRegistry([pay]).describe("pay")["shown"]

    assert shown["parameters"]["properties"]["order"]["description"] == "The order to pay."
