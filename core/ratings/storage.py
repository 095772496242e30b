"""Save nested dataclasses as one JSON file and plain arrays, and map them back."""

import zlib
from dataclasses import is_dataclass
from datetime import datetime
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np

T = TypeVar("T")


def pack(value: Any, folder: Path, name: str) -> Any:
    """Write the arrays in `value` into `folder`, and give the rest as JSON would hold it."""
    if isinstance(value, np.ndarray):
        array = np.ascontiguousarray(value)
        np.save(folder / f"{name}.npy", array, allow_pickle=False)
        return _seal(array)
    if _is_record(type(value)):
        fields = get_type_hints(type(value))
        return {field: pack(getattr(value, field), folder, f"{name}.{field}") for field in fields}
    return value.isoformat() if isinstance(value, datetime) else value


def unpack(kind: type[T], packed: Any, folder: Path, name: str) -> T:
    """The reverse of `pack`. The types come from `kind`'s annotations, never from the files."""
    return _unpack(kind, packed, folder, name)  # type: ignore[no-any-return]


def _unpack(kind: Any, packed: Any, folder: Path, name: str) -> Any:
    if isinstance(kind, UnionType):
        [present] = set(get_args(kind)) - {NoneType}
        return None if packed is None else _unpack(present, packed, folder, name)
    if get_origin(kind) is np.ndarray:
        # Compiled code trusts its indices, so damage must be found here. The check has a mapping of its own,
        # or pages that no request needs would stay in memory.
        file = folder / f"{name}.npy"
        if _seal(np.load(file, mmap_mode="r")) != packed:
            raise ValueError(f"{name}.npy has changed since it was saved")
        return np.asarray(np.load(file, mmap_mode="c"))  # numba would compile again for read-only arrays
    if _is_record(kind):
        fields = get_type_hints(kind).items()
        return kind(**{field: _unpack(of, packed[field], folder, f"{name}.{field}") for field, of in fields})
    return datetime.fromisoformat(packed) if kind is datetime else (get_origin(kind) or kind)(packed)


def _is_record(kind: Any) -> bool:
    return is_dataclass(kind) or hasattr(kind, "_fields")


def _seal(array: Any) -> str:
    return f"{array.dtype.str} {array.shape} {zlib.crc32(array):08x}"
