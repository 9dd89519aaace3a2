"""pandas' tables, indexes and scalars. pandas is imported only once such a value is met."""

from importlib import import_module
from typing import Any

from agent_runtime.checkpointers.codec.forms import columns
from agent_runtime.checkpointers.codec.forms.form import Form, NoForm


def take_apart(value: Any) -> Form | None:
    """For a value of any type, once the program has imported pandas."""
    pandas = _pandas()
    cls = type(value)
    if cls is pandas.DataFrame:
        data = {f"column {at}": columns.values_of(column) for at, (_, column) in enumerate(value.items())}
        return Form("DataFrame", _settings(value), {"columns": value.columns, "index": value.index, **data})
    if cls is pandas.Series:
        parts = {"name": value.name, "index": value.index, "values": columns.values_of(value)}
        return Form("Series", _settings(value), parts)
    if isinstance(value, pandas.DataFrame | pandas.Series):
        raise NoForm(
            f"{cls.__module__}.{cls.__qualname__} would lose what it adds to pandas' own class. "
            "Use pandas.DataFrame(value) or pandas.Series(value)."
        )
    if isinstance(value, pandas.Index):
        return _index_apart(value)
    if isinstance(value, pandas.api.extensions.ExtensionArray):
        return columns.take_apart(value)
    if isinstance(value, pandas.api.extensions.ExtensionDtype):
        return Form("pandas dtype", None, pandas.array([], dtype=value))
    return _scalar_apart(value)


def _settings(table: Any) -> list[Any]:
    return [table.attrs, table.flags.allows_duplicate_labels]


def _index_apart(index: Any) -> Form:
    pandas = _pandas()
    if isinstance(index, pandas.RangeIndex):
        return Form("RangeIndex", index.name, [index.start, index.stop, index.step])
    if isinstance(index, pandas.MultiIndex):
        return Form("MultiIndex", list(index.names), {"levels": list(index.levels), "codes": list(index.codes)})
    frequency = None
    if isinstance(index, pandas.DatetimeIndex | pandas.TimedeltaIndex):
        frequency = index.freq
    return Form("Index", [index.name, frequency], columns.values_of(index))


def _scalar_apart(value: Any) -> Form | None:
    pandas = _pandas()
    cls = type(value)
    if value is pandas.NaT:
        return Form("NaT", None, None)
    if value is pandas.NA:
        return Form("NA", None, None)
    if cls is pandas.Timestamp:
        return Form("Timestamp", columns.zone_of(value), value.asm8)
    if cls is pandas.Timedelta:
        return Form("Timedelta", None, value.asm8)
    if cls is pandas.Period:
        return Form("Period", value.freq, value.ordinal)
    if cls is pandas.Interval:
        return Form("Interval", value.closed, [value.left, value.right])
    if isinstance(value, pandas.offsets.BaseOffset) and getattr(pandas.offsets, cls.__name__, None) is cls:
        # A business calendar is made anew from the weekmask and holidays beside it.
        options = {name: option for name, option in value.kwds.items() if name != "calendar"}
        return Form("DateOffset", cls.__name__, {"n": value.n, "normalize": value.normalize, **options})
    return None


def _data_frame(settings: list[Any], parts: dict[str, Any]) -> Any:
    pandas = _pandas()
    labels, index = parts["columns"], parts["index"]
    data = {at: _column(parts[f"column {at}"]) for at in range(len(labels))}
    frame = pandas.DataFrame(data, index=pandas.RangeIndex(len(index)))
    frame.columns = labels
    frame.index = index
    return _with_settings(frame, settings)


def _series(settings: list[Any], parts: dict[str, Any]) -> Any:
    series = _column(parts["values"])
    series.name = parts["name"]
    series.index = parts["index"]
    return _with_settings(series, settings)


def _column(values: Any) -> Any:
    """The dtype is given, or pandas would infer another for objects."""
    return _pandas().Series(values, dtype=values.dtype, copy=False)


def _with_settings(table: Any, settings: list[Any]) -> Any:
    table.attrs, table.flags.allows_duplicate_labels = settings
    return table


def _index(header: list[Any], values: Any) -> Any:
    name, frequency = header
    index = _pandas().Index(values, dtype=values.dtype, name=name, tupleize_cols=False)
    if frequency is None:
        return index
    try:
        return type(index)(index, freq=frequency)
    except ValueError:  # pandas lets arithmetic carry a frequency that its constructor finds the values not to fit.
        return index


def _timestamp(zone: Any, instant: Any) -> Any:
    stamp = _pandas().Timestamp(instant)
    if zone is None:
        return stamp
    return stamp.tz_localize("UTC").tz_convert(zone)


def _date_offset(name: str, options: dict[str, Any]) -> Any:
    offsets = _pandas().offsets
    cls = vars(offsets).get(name)
    if not isinstance(cls, type) or not issubclass(cls, offsets.BaseOffset):
        raise ValueError(f"pandas has no date offset {name!r}")
    return cls(**options)


def _pandas() -> Any:
    return import_module("pandas")


REBUILDERS = {
    "DataFrame": _data_frame,
    "Series": _series,
    "Index": _index,
    "RangeIndex": lambda name, bounds: _pandas().RangeIndex(*bounds, name=name),
    "MultiIndex": lambda names, parts: _pandas().MultiIndex(parts["levels"], parts["codes"], names=names),
    "pandas dtype": lambda _, empty: empty.dtype,
    "NaT": lambda *_: _pandas().NaT,
    "NA": lambda *_: _pandas().NA,
    "Timestamp": _timestamp,
    "Timedelta": lambda _, length: _pandas().Timedelta(length),
    "Period": lambda frequency, ordinal: _pandas().Period(ordinal=ordinal, freq=frequency),
    "Interval": lambda closed, ends: _pandas().Interval(*ends, closed=closed),
    "DateOffset": _date_offset,
}
