"""Whether this Python and machine can run Dinecast. Each check gives a problem and its remedy, or "".

`scripts/setup` runs this file before anything is installed, so it keeps to Python 3.6's standard library.
"""

import importlib.util
import platform
import struct
import sys
from pathlib import Path

OLDEST_PYTHON, NEWEST_PYTHON = (3, 11), (3, 14)  # the locked torch and onnxruntime have no later builds
OLDEST_SQLITE = (3, 37)  # for STRICT tables
OLDEST_GLIBC, OLDEST_MACOS = (2, 28), (14,)

CPU_INFO = Path("/proc/cpuinfo")

_NUMPY_FLAGS = {"sse4_2", "popcnt"}
_POLARS_FLAGS = {"avx2", "fma", "bmi2"}
# By default uv installs into a home folder, which deploy/dinecast.service may not read.
_OTHER_PYTHON = (
    'Install another in the project\'s folder, such as with: export UV_PYTHON_INSTALL_DIR="$PWD/.python"; '
    'uv python install 3.13; PYTHON="$(uv python find --system --managed-python 3.13)" scripts/setup'
)


def check_python() -> str:
    if not OLDEST_PYTHON <= sys.version_info[:2] <= NEWEST_PYTHON:
        supported = f"{_dotted(OLDEST_PYTHON)} to {_dotted(NEWEST_PYTHON)}"
        return (
            f"Dinecast needs Python {supported}, and this is {_dotted(sys.version_info[:2])}. {_OTHER_PYTHON}"
        )
    return ""


def check_venv() -> str:
    if not importlib.util.find_spec("ensurepip"):
        return "This Python cannot make a virtual environment. On Debian or Ubuntu: apt install python3-venv"
    return ""


def check_sqlite() -> str:
    if not importlib.util.find_spec("_sqlite3"):
        return f"This Python was built without SQLite. {_OTHER_PYTHON}"
    import sqlite3

    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        found = _dotted(sqlite3.sqlite_version_info)
        return f"Dinecast needs SQLite {_dotted(OLDEST_SQLITE)}, and this Python has {found}. {_OTHER_PYTHON}"
    return ""


def check_system() -> str:
    system, machine = platform.system(), platform.machine().lower()
    if struct.calcsize("P") < 8 or machine not in ("x86_64", "amd64", "aarch64", "arm64"):
        return "Dinecast needs a 64-bit system on x86 or Arm. On a Raspberry Pi, install the 64-bit OS."
    if system == "Darwin" and (machine != "arm64" or _numbers(platform.mac_ver()[0]) < OLDEST_MACOS):
        return "On a Mac, Dinecast needs Apple silicon and macOS 14 or later. Or use deploy/Dockerfile."
    libc, version = platform.libc_ver()
    if system == "Linux" and (libc != "glibc" or _numbers(version) < OLDEST_GLIBC):
        return (
            f"Dinecast needs glibc {_dotted(OLDEST_GLIBC)} or later. Use a newer Linux, or deploy/Dockerfile."
        )
    return ""


def check_cpu() -> str:
    if _cpu_lacks(_NUMPY_FLAGS):
        return 'NumPy needs a CPU with SSE4.2. In a virtual machine, set the CPU type to "host".'
    return ""


def check_polars() -> str:
    if needs_compatible_polars() and not importlib.util.find_spec("_polars_runtime_compat"):
        return "This CPU lacks AVX2, so Polars needs its other build. Run: pip install 'polars[rtcompat]'"
    return ""


def needs_compatible_polars() -> bool:
    return _cpu_lacks(_POLARS_FLAGS)


def _cpu_lacks(wanted: "set[str]") -> bool:
    """Only Linux on x86 lists flags."""
    lines = CPU_INFO.read_text("utf-8").splitlines() if CPU_INFO.exists() else []
    return any(line.startswith("flags") and wanted - set(line.split()) for line in lines)


def _numbers(version: str) -> "tuple[int, ...]":
    return tuple(int(part) for part in version.split(".") if part.isdecimal())


def _dotted(version: "tuple[int, ...]") -> str:
    return ".".join(map(str, version))


if __name__ == "__main__":
    # It fails with the first problem, or prints what this machine needs besides the usual packages.
    for check in (check_python, check_system, check_cpu, check_sqlite, check_venv):
        if check():
            sys.exit(check())
    print("polars[rtcompat]" if needs_compatible_polars() else "")
