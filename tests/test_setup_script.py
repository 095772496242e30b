"""`scripts/setup` in a copy of the project, with stand-ins for pip and the GPU driver."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
CPU_INDEX = "--index-url https://download.pytorch.org/whl/cpu torch"
PYTHON = f"""#!/bin/sh
case "$*" in
    "-m venv"*) mkdir -p .venv/bin && cp "$0" .venv/bin/python ;;
    "-m pip config list") echo "$PIP_CONFIG" ;;
    "-m pip"*) echo "$*" >> calls; echo Downloading
        case "$*" in *--index-url*) exit $CPU_INDEX_FAILS ;; esac ;;
    "-c import bot"*) echo "compiled$PYTHONDONTWRITEBYTECODE" >> calls ;;
    *) exec {sys.executable} "$@" ;;
esac
"""

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has two builds of torch")


@pytest.fixture
def setup(tmp_path):
    for name in ("scripts/setup", "core/runtime/platform_checks.py", "requirements.lock", "pyproject.toml"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    for name, script in {"python3": PYTHON, "nvidia-smi": "#!/bin/sh\nexit $NO_GPU"}.items():
        (tmp_path / name).write_text(script)
        (tmp_path / name).chmod(0o700)

    def run(*args, **more):
        """The outcome, and what pip was asked to install."""
        (tmp_path / "calls").write_text("")
        env = {"PATH": f"{tmp_path}:{os.defpath}", "NO_GPU": "1", "CPU_INDEX_FAILS": "0", **more}
        done = subprocess.run([tmp_path / "scripts/setup", *args], env=env, capture_output=True, text=True)
        return done, (tmp_path / "calls").read_text()

    return run


@pytest.mark.parametrize(
    ("host", "cpu"),
    [
        ({}, True),
        ({"PIP_CONFIG": "global.cert='/etc/ca.crt'"}, True),
        ({"NO_GPU": "0"}, False),
        ({"PIP_CONFIG": "global.index-url='file:///mirror'"}, False),
        ({"PIP_CONFIG": ":env:.extra-index-url='file:///mirror'"}, False),
        ({"PIP_CONFIG": ":env:.find-links='/wheels'"}, False),
    ],
)
def test_torch_is_the_cpu_build_unless_there_is_a_gpu_or_an_index(setup, host, cpu):
    done, calls = setup(**host)
    assert (done.returncode, CPU_INDEX in calls) == (0, cpu) and "--editable ." in calls
    assert "Downloading" in done.stderr and "--quiet" not in calls and not done.stdout


def test_it_warns_before_it_falls_back_on_the_large_build(setup):
    done, calls = setup(CPU_INDEX_FAILS="1")
    assert done.returncode == 0 and "several GB" in done.stderr and "--editable" in calls


def test_what_a_start_imports_is_compiled_even_where_python_writes_no_bytecode(setup):
    assert setup(PYTHONDONTWRITEBYTECODE="1")[1].endswith("compiled\n")


def test_a_host_gets_no_test_tools_and_nothing_is_installed_twice(setup):
    calls = [setup(*args)[1] for args in ([], [], ["--dev"], ["--dev"], [])]
    assert list(map(bool, calls)) == [True, False, True, False, False]
    assert "[dev]" not in calls[0] and "[dev]" in calls[2]


def test_an_unfit_python_stops_it_before_anything_is_installed(setup, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sqlite3; sqlite3.sqlite_version_info = (3, 34, 1)")
    done, calls = setup(PYTHON="python3", PYTHONPATH=str(tmp_path))
    assert done.returncode == 1 and "has 3.34.1" in done.stderr and "PYTHON=" in done.stderr and not calls
