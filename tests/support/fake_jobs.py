"""Jobs that stand in for training, where a test is about what happens around it."""

import time

from core.errors import DinecastError


def failing(settings, progress, at=None):
    progress("Fitting", 0.5)
    raise DinecastError("The new model did not pass validation.")


def waiting(settings, progress, at=None):
    """Until the test writes a file. It notes each start, and each finish."""
    with (settings.data_dir / "runs").open("a", buffering=1) as runs:
        runs.write("started ")
        runs.flush()
        while not (settings.data_dir / "go").exists():
            time.sleep(0.01)
        runs.write("finished ")
    return "Done."
