"""Save a model of nested dataclasses as one JSON manifest and plain arrays, and memory-map it back.

Field names become file names, so renaming a saved field needs a new format. Nothing is pickled: types come
from the dataclasses' annotations, never from the files.
"""

import json
from dataclasses import dataclass, is_dataclass
from datetime import datetime
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

import numpy as np
from isal import isal_zlib

from core.errors import DinecastError

T = TypeVar("T")

_ROOT = "model"  # the manifest's key for the saved value, and the start of each array's file name


class OutdatedModelError(DinecastError):
    """The model is sound, but another version of Dinecast saved it. Training again is its migration."""


@dataclass(frozen=True)
class ArrayStore:
    label: str
    """What error messages call the model."""
    manifest: str
    """The JSON file's name."""
    format: int

    def save(self, model: object, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        manifest = {"format": self.format, _ROOT: _pack(model, folder, _ROOT)}
        (folder / self.manifest).write_text(json.dumps(manifest), "utf-8")

    def load(self, kind: type[T], folder: Path) -> T:
        """Every array is mapped at once, since a later training deletes the files.

        Raises `OutdatedModelError` for an older format, and `DinecastError` for a newer one or for damage.
        """
        try:
            manifest = json.loads((folder / self.manifest).read_bytes())
            self._check_format(manifest["format"])
            return cast(T, _unpack(kind, manifest[_ROOT], folder, _ROOT))
        except (OSError, ValueError, LookupError, TypeError, EOFError) as error:
            raise DinecastError(f"The {self.label} at {folder} is damaged. Run `dinecast train`.") from error

    def _check_format(self, saved: int) -> None:
        mismatch = f"The {self.label} has format {saved}, and this Dinecast reads format {self.format}."
        if saved < self.format:
            raise OutdatedModelError(mismatch)
        if saved > self.format:
            raise DinecastError(f"{mismatch} Upgrade Dinecast, or run `dinecast train`.")


def _pack(value: Any, folder: Path, name: str) -> Any:
    """Write the arrays in `value` into `folder`, and give the rest as JSON would hold it."""
    if isinstance(value, np.ndarray):
        array = np.ascontiguousarray(value)
        np.save(folder / f"{name}.npy", array, allow_pickle=False)
        return _checksum(array)
    if _is_record(type(value)):
        fields = get_type_hints(type(value))
        return {field: _pack(getattr(value, field), folder, f"{name}.{field}") for field in fields}
    return value.isoformat() if isinstance(value, datetime) else value


def _unpack(kind: Any, packed: Any, folder: Path, name: str) -> Any:
    if isinstance(kind, UnionType):
        [present] = set(get_args(kind)) - {NoneType}
        return None if packed is None else _unpack(present, packed, folder, name)
    if get_origin(kind) is np.ndarray:
        # Compiled code trusts its indices, so damage must be found here. The check has a mapping of its own,
        # or pages that no request needs would stay in memory.
        file = folder / f"{name}.npy"
        if _checksum(np.load(file, mmap_mode="r")) != packed:
            raise ValueError(f"{name}.npy has changed since it was saved")
        return np.asarray(np.load(file, mmap_mode="c"))  # numba would compile again for read-only arrays
    if _is_record(kind):
        fields = get_type_hints(kind).items()
        return kind(**{field: _unpack(of, packed[field], folder, f"{name}.{field}") for field, of in fields})
    return datetime.fromisoformat(packed) if kind is datetime else (get_origin(kind) or kind)(packed)


def _is_record(kind: Any) -> bool:
    return is_dataclass(kind) or hasattr(kind, "_fields")


def _checksum(array: Any) -> str:
    return f"{array.dtype.str} {array.shape} {isal_zlib.crc32(array):08x}"
