"""The values of one pandas column or index, for the dtypes that NumPy does not have."""

from datetime import timezone
from importlib import import_module
from typing import Any

from agent_runtime.checkpointers.codec.forms import times
from agent_runtime.checkpointers.codec.forms.form import Form, NoForm


def values_of(column: Any) -> Any:
    """A NumPy array, or one of pandas' own."""
    if isinstance(column.dtype, _pandas().api.extensions.ExtensionDtype):
        return column.array
    return column.to_numpy()


def zone_of(value: Any) -> Any:
    """Of a timestamp or an array of them. A fixed zone with no stored form, such as pydantic's, is its offset."""
    zone = value.tz
    if zone is None or type(zone) is timezone or times.take_apart(zone) is not None:
        return zone
    offset = zone.utcoffset(None)
    if offset is None:
        raise NoForm(f'the time zone {zone!r} has no name to load it by. Use one such as tz_convert("Europe/Berlin").')
    return timezone(offset)


def take_apart(array: Any) -> Form:
    pandas = _pandas()
    arrays, dtype = pandas.arrays, array.dtype
    if isinstance(dtype, pandas.CategoricalDtype):
        return Form("Categorical", array.ordered, {"categories": array.categories, "codes": array.codes})
    if isinstance(dtype, pandas.DatetimeTZDtype):
        return Form("zoned times", zone_of(array), array.tz_convert(None).to_numpy())
    if isinstance(array, arrays.DatetimeArray | arrays.TimedeltaArray):
        return Form("times", None, array.to_numpy())
    if isinstance(dtype, pandas.StringDtype):
        texts = array.to_numpy(dtype=object, na_value=None).tolist()
        return Form("strings", [dtype.storage, dtype.na_value is pandas.NA], texts)
    if isinstance(array, arrays.IntegerArray | arrays.FloatingArray | arrays.BooleanArray):
        values = array.to_numpy(dtype=dtype.numpy_dtype, na_value=False)
        return Form("nullable", None, {"values": values, "missing": array.isna()})
    if isinstance(dtype, pandas.PeriodDtype):
        return Form("periods", dtype.freq, array.asi8)
    if isinstance(dtype, pandas.IntervalDtype):
        return Form("intervals", array.closed, {"left": array.left, "right": array.right})
    if isinstance(dtype, pandas.SparseDtype):
        return Form("sparse", [dtype.fill_value, array.kind], array.to_dense())
    if isinstance(dtype, pandas.ArrowDtype):
        return Form("arrow", None, _as_arrow_stream(array))
    if type(array) is arrays.NumpyExtensionArray:
        return Form("wrapped array", None, array.to_numpy())
    raise NoForm(f"the dtype {dtype} has no stored form. Convert it to one of pandas' own with astype().")


def _as_arrow_stream(array: Any) -> bytes:
    arrow = import_module("pyarrow")
    table = arrow.table({"values": arrow.array(array)})
    sink = arrow.BufferOutputStream()
    with arrow.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return bytes(sink.getvalue())


def _arrow(_: None, stream: bytes) -> Any:
    table = import_module("pyarrow.ipc").open_stream(stream).read_all()
    table.validate(full=True)  # Arrow trusts the offsets in a stream unless it is asked to check them.
    return _pandas().arrays.ArrowExtensionArray(table["values"])


def _categorical(is_ordered: bool, parts: dict[str, Any]) -> Any:
    return _pandas().Categorical.from_codes(parts["codes"], parts["categories"], ordered=is_ordered)


def _strings(header: list[Any], texts: list[str | None]) -> Any:
    pandas = _pandas()
    storage, is_missing_na = header
    if is_missing_na:
        return pandas.array(texts, dtype=pandas.StringDtype(storage))
    return pandas.array(texts, dtype=pandas.StringDtype(storage, na_value=float("nan")))


def _nullable(_: None, parts: dict[str, Any]) -> Any:
    arrays = _pandas().arrays
    by_kind = {"b": arrays.BooleanArray, "f": arrays.FloatingArray, "i": arrays.IntegerArray, "u": arrays.IntegerArray}
    return by_kind[parts["values"].dtype.kind](parts["values"], parts["missing"])


def _periods(frequency: Any, ordinals: Any) -> Any:
    return _pandas().arrays.PeriodArray(ordinals, dtype=_pandas().PeriodDtype(frequency))


def _intervals(closed: str, ends: dict[str, Any]) -> Any:
    return _pandas().arrays.IntervalArray.from_arrays(ends["left"], ends["right"], closed=closed)


def _sparse(header: list[Any], dense: Any) -> Any:
    fill_value, kind = header
    return _pandas().arrays.SparseArray(dense, fill_value=fill_value, kind=kind, dtype=dense.dtype)


def _pandas() -> Any:
    return import_module("pandas")


REBUILDERS = {
    "Categorical": _categorical,
    "zoned times": lambda zone, instants: _pandas().array(instants).tz_localize("UTC").tz_convert(zone),
    "times": lambda _, values: _pandas().array(values),
    "strings": _strings,
    "nullable": _nullable,
    "periods": _periods,
    "intervals": _intervals,
    "sparse": _sparse,
    "arrow": _arrow,
    "wrapped array": lambda _, values: _pandas().arrays.NumpyExtensionArray(values),
}
