"""A pandas DataFrame or Series as plain data, with every row and column. pandas is never imported here."""

import sys
from collections.abc import Callable
from typing import Any

StandIn = Callable[[Any], Any]


def is_table(value: Any) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame | pandas.Series)


def is_series(value: Any) -> bool:
    return is_table(value) and value.ndim == 1


def is_missing(value: Any) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and (value is pandas.NA or value is pandas.NaT)


def as_data(table: Any, stand_in: StandIn) -> Any:
    """A DataFrame is `{column: {label: value}}`. A Series is a list, or `{label: value}` if it has real labels."""
    labels = _plain_items(table.index, stand_in)
    is_numbered = table.index.name is None and labels == list(range(len(labels)))
    if table.ndim == 1:
        values = _plain_items(table, stand_in)
        if is_numbered:
            return values
        if _are_distinct(labels):
            return dict(zip(labels, values, strict=True))
        table = table.to_frame()
    names = _plain_items(table.columns, stand_in)
    columns = [_plain_items(column, stand_in) for _, column in table.items()]
    if not _are_distinct(labels):  # Rows under one key would replace each other, so the labels become a column.
        names.append(table.index.name or "index")
        columns.append(labels)
        labels = list(range(len(labels)))
    rows = [dict(zip(labels, column, strict=True)) for column in columns]
    return dict(zip(_made_distinct(names), rows, strict=True))


def _plain_items(values: Any, stand_in: StandIn) -> list[Any]:
    return [_plain(item, stand_in) for item in values.tolist()]


def _plain(item: Any, stand_in: StandIn) -> Any:
    if type(item) is tuple:
        return tuple(_plain(part, stand_in) for part in item)
    if type(item).__module__.startswith(("pandas", "numpy")):
        return stand_in(item)
    return item


def _are_distinct(keys: list[Any]) -> bool:
    """Both as keys of a dict, to which 1 is 1.0, and in JSON, to which 1 is "1"."""
    return len(set(keys)) == len(set(map(str, keys))) == len(keys)


def _made_distinct(names: list[Any]) -> list[Any]:
    """A repeated name is numbered as `read_csv` does it: `amount`, `amount.1`."""
    if _are_distinct(names):
        return names
    taken: dict[str, None] = {}
    for name in names:
        free = str(name)
        number = 0
        while free in taken:
            number += 1
            free = f"{name}.{number}"
        taken[free] = None
    return list(taken)
