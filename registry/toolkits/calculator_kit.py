"""The calculator toolkit. It works in exact fractions, so 0.1 + 0.2 is 0.3."""

import math
import statistics
from decimal import Context, Decimal, Inexact
from fractions import Fraction
from typing import Annotated

from pydantic import Field

from agent_runtime.registry.errors import ToolError
from agent_runtime.registry.toolkit import Toolkit
from agent_runtime.registry.toolkits.reading import reading

MAX_DIGITS = 4000

_GUIDELINES = (
    "Use these tools for all arithmetic rather than working it out yourself. Results are exact where they can be. "
    "Send a number of more than 15 digits as text, and expect such a result as text."
)
_TOO_LARGE = f"The numbers are too large or too small: the limit is {MAX_DIGITS:,} digits."

Number = (
    int | float | Annotated[str, Field(pattern=r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,9})?$", max_length=MAX_DIGITS)]
)
Numbers = Annotated[list[Number], Field(min_length=1, max_length=100_000)]
Result = int | float | str


def calculator() -> Toolkit:
    """Arithmetic, powers, roots, factorials and simple statistics."""
    arithmetic = (sum_, subtract, multiply, divide, power, square_root, nth_root, factorial)
    return Toolkit(
        "calculator", reading(*arithmetic, mean, median, mode, variance, standard_deviation), guidelines=_GUIDELINES
    )


def sum_(numbers: Numbers) -> Result:
    """Add numbers."""
    return _shown(sum(map(_exact, numbers), Fraction()))


def subtract(a: Number, b: Number) -> Result:
    """a minus b."""
    return _shown(_exact(a) - _exact(b))


def multiply(numbers: Numbers) -> Result:
    """Multiply numbers."""
    factors = list(map(_exact, numbers))
    if 0 in factors:
        return 0
    product = Fraction(1)
    for factor in factors:
        product = _within_limit(product * factor)
    return _shown(product)


def divide(a: Number, b: Number) -> Result:
    """a divided by b."""
    if not _exact(b):
        raise ToolError("Division by zero.")
    return _shown(_exact(a) / _exact(b))


def power(base: Number, exponent: Number) -> Result:
    """Raise a number to a power."""
    return _power(_exact(base), _exact(exponent))


def square_root(number: Number) -> Result:
    """The square root."""
    return _power(_exact(number), Fraction(1, 2))


def nth_root(number: Number, n: Annotated[int, Field(ge=1)]) -> Result:
    """The nth root."""
    return _power(_exact(number), Fraction(1, n))


def factorial(n: Annotated[int, Field(ge=0, le=1400)]) -> Result:
    """n factorial."""
    return math.factorial(n)


def mean(numbers: Numbers) -> Result:
    """The average."""
    return _shown(statistics.mean(map(_exact, numbers)))


def median(numbers: Numbers) -> Result:
    """The middle value."""
    return _shown(statistics.median(map(_exact, numbers)))


def mode(numbers: Numbers) -> list[Result]:
    """The most frequent values."""
    return [_shown(value) for value in sorted(statistics.multimode(map(_exact, numbers)))]


def variance(numbers: Numbers, sample: bool = True) -> Result:
    """The variance.

    Args:
        sample: False if the numbers are the whole population.
    """
    return _shown(_variance(numbers, sample))


def standard_deviation(numbers: Numbers, sample: bool = True) -> Result:
    """The standard deviation.

    Args:
        sample: False if the numbers are the whole population.
    """
    return _power(_variance(numbers, sample), Fraction(1, 2))


def _variance(numbers: list[int | float | str], sample: bool) -> Fraction:
    if sample and len(numbers) < 2:
        raise ToolError("A sample needs at least two numbers.")
    values = list(map(_exact, numbers))
    if sample:
        return statistics.variance(values)
    return statistics.pvariance(values)


def _power(base: Fraction, exponent: Fraction) -> Result:
    if not base:
        if exponent < 0:
            raise ToolError("Division by zero.")
        return int(not exponent)
    if base < 0 and exponent.denominator % 2 == 0:
        raise ToolError("That has no real answer: it is an even root of a negative number.")
    is_negative = base < 0 and exponent.numerator % 2 == 1
    sign = -1 if is_negative else 1
    if abs(base) == 1:
        return sign
    precise = Context(prec=60)
    logarithm = precise.multiply(_decimal(abs(base), precise).log10(precise), _decimal(exponent, precise))
    if abs(logarithm) > MAX_DIGITS:
        raise ToolError(_TOO_LARGE)
    if exponent.denominator == 1 and _digits(base) * abs(exponent) <= MAX_DIGITS:
        return _shown(base ** int(exponent))
    result = Context(prec=50).plus(precise.power(10, logarithm))  # The last digits are noise, which hides a whole root.
    if len(result.normalize(precise).as_tuple().digits) < 45:
        return _shown(sign * Fraction(result))
    return _rounded(sign * result)


def _exact(number: int | float | str) -> Fraction:
    if isinstance(number, int):
        return _within_limit(Fraction(number))
    written = Decimal(str(number))  # The number as it was written, not the float nearest to it.
    if abs(written.adjusted()) > MAX_DIGITS:
        raise ToolError(_TOO_LARGE)
    return Fraction(written)


def _shown(value: Fraction) -> Result:
    """A whole number; a float if that says it exactly, or if nothing can; or else text."""
    if _within_limit(value).denominator == 1:
        return value.numerator
    context = Context(prec=MAX_DIGITS)
    decimal = _decimal(value, context)
    if context.flags[Inexact]:
        return _rounded(decimal)
    if Decimal(repr(float(decimal))) == decimal:
        return float(decimal)
    return format(decimal, "f")


def _rounded(value: Decimal) -> Result:
    if abs(value.adjusted()) < 300:
        return float(value)
    return format(value, ".16e")


def _decimal(value: Fraction, context: Context) -> Decimal:
    return context.divide(Decimal(value.numerator), Decimal(value.denominator))


def _digits(value: Fraction) -> int:
    return math.ceil(math.log10(max(abs(value.numerator), value.denominator)))


def _within_limit(value: Fraction) -> Fraction:
    if _digits(value) > MAX_DIGITS:
        raise ToolError(_TOO_LARGE)
    return value
