"""NumPy's scalars, dtypes and arrays. NumPy is imported only once such a value is met."""

from importlib import import_module
from typing import Any

from agent_runtime.checkpointers.codec.forms.form import Form, NoForm

_NUMBERS_AND_TIMES = "biufcmM"


def take_apart(value: Any) -> Form | None:
    """For a value of any type, once the program has imported NumPy."""
    numpy = _numpy()
    cls = type(value)
    if cls is numpy.ndarray:
        return _array_apart(value)
    if isinstance(value, numpy.generic):
        if value.dtype.kind in _NUMBERS_AND_TIMES:
            return Form("numpy number", value.dtype.str, value.tobytes())
        if cls is numpy.record:
            return Form("numpy scalar", None, numpy.asarray(value).view(numpy.recarray))
        return Form("numpy scalar", None, numpy.asarray(value))
    if isinstance(value, numpy.dtype):
        return Form("dtype", None, _describe(value))
    if not isinstance(value, numpy.ndarray):
        return None
    if cls is numpy.matrix:
        return Form("matrix", None, numpy.asarray(value))
    if cls is numpy.recarray:
        return Form("recarray", None, numpy.asarray(value))
    if value is numpy.ma.masked:
        return Form("masked", None, None)
    if cls is numpy.ma.MaskedArray:
        return Form("masked array", [value.fill_value, value.hardmask], {"data": value.data, "mask": value.mask})
    raise NoForm(f"{cls.__module__}.{cls.__qualname__} is a kind of array with no stored form. Use numpy.array(value).")


def is_plain_array(value: Any) -> bool:
    """Whether it is an array of numbers, texts or records of those."""
    return type(value) is _numpy().ndarray and not value.dtype.hasobject and value.dtype.kind not in "mM"


def _array_apart(array: Any) -> Form:
    order = "F" if array.flags.f_contiguous and not array.flags.c_contiguous else "C"
    header = [_describe(array.dtype), array.shape, order]
    if array.dtype.names is not None:  # Field by field, since the padding between fields holds anything.
        return Form("array", header, {name: array[name] for name in array.dtype.names})
    if array.dtype.hasobject:
        return Form("array", header, list(array.ravel(order)))
    return Form("array", header, array.tobytes(order))


def _describe(dtype: Any) -> Any:
    """A dtype as plain data."""
    if dtype.kind == "T":
        options = {"coerce": dtype.coerce}
        if hasattr(dtype, "na_object"):
            options["na_object"] = dtype.na_object
        return options
    try:
        description = import_module("numpy.lib.format").dtype_to_descr(dtype)
        if _dtype(description) == dtype:
            return description
    except (TypeError, ValueError):
        pass
    raise NoForm(f"the dtype {dtype} has no stored form. Convert the value to one of NumPy's own with astype().")


def _dtype(description: Any) -> Any:
    if isinstance(description, dict):
        return _numpy().dtypes.StringDType(**description)
    return import_module("numpy.lib.format").descr_to_dtype(description)


def _array(header: list[Any], content: Any) -> Any:
    numpy = _numpy()
    description, shape, order = header
    dtype = _dtype(description)
    if isinstance(content, dict):
        records = numpy.zeros(shape, dtype, order)
        for name, field in content.items():
            records[name] = field
        return records
    if isinstance(content, list):
        flat = numpy.empty(len(content), dtype)
        for at, item in enumerate(content):  # One by one, or NumPy would take an item that is a list for an axis.
            flat[at] = item
    else:
        flat = numpy.frombuffer(content, dtype)  # It refuses a dtype that would read the bytes as pointers.
    return flat.reshape(shape, order=order).copy(order)


def _masked_array(header: list[Any], parts: dict[str, Any]) -> Any:
    fill_value, is_hard = header
    masked = _numpy().ma
    mask = parts["mask"]
    if isinstance(mask, _numpy().bool_) and not mask:
        mask = masked.nomask
    return masked.MaskedArray(parts["data"], mask=mask, fill_value=fill_value, hard_mask=is_hard)


def _numpy() -> Any:
    return import_module("numpy")


REBUILDERS = {
    "array": _array,
    "numpy number": lambda dtype, data: _numpy().frombuffer(data, dtype)[0],
    "numpy scalar": lambda _, array: array[()],
    "dtype": lambda _, description: _dtype(description),
    "matrix": lambda _, array: array.view(_numpy().matrix),
    "recarray": lambda _, array: array.view(_numpy().recarray),
    "masked": lambda *_: _numpy().ma.masked,
    "masked array": _masked_array,
}
