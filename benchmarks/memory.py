"""A process's memory, as Linux counts it."""

import re
from pathlib import Path


def megabytes(process: int | str, field: str) -> int:
    [kibibytes] = re.findall(rf"{field}:\s+(\d+)", Path(f"/proc/{process}/status").read_text("ascii"))
    return round(int(kibibytes) * 1024 / 1e6)
