"""Commands for the one who hosts the bot."""

import gc
import logging
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from core.runtime import platform_checks as checks
from core.settings import Settings

app = typer.Typer()


@app.command()
def run() -> None:
    """Start the bot. Its token is DISCORD_TOKEN."""
    import asyncio

    gc.disable()  # a start makes many objects and little garbage. `serve` switches it back on
    from bot.run import serve

    _log(logging.INFO)
    with suppress(KeyboardInterrupt):
        asyncio.run(serve(Settings()))


@app.command()
def demo(
    browser: Annotated[
        bool, typer.Option("--browser", help="Show it in a browser, not in the terminal.")
    ] = False,
    terms: Annotated[
        bool, typer.Option("--terms", help="Log the terms of the score of each entry on a list or ballot.")
    ] = False,
) -> None:
    """Try the real bot with no token, on a scratch copy of your data or on an invented town."""
    import asyncio

    from bot.demo.session import run_demo

    _log(logging.WARNING)
    if terms:
        logging.getLogger("core.ranking.terms").setLevel(logging.DEBUG)
    with suppress(KeyboardInterrupt):
        asyncio.run(run_demo(Settings(), browser=browser))


@app.command()
def doctor() -> None:
    """Check the set-up, and say how to mend what is wrong."""
    import asyncio

    # First, since on an unfit CPU the import of NumPy or Polars is a crash.
    for check in (checks.check_system, checks.check_cpu, checks.check_polars, checks.check_sqlite):
        if problem := check():
            _report("FAIL", "Machine", problem)
            raise typer.Exit(1)
    unusual = checks.check_python()
    _report("note" if unusual else "ok", "Machine", unusual or "Python, SQLite and the CPU are supported.")

    from bot.cli.doctor import Severity, examine

    _log(logging.ERROR)
    findings = asyncio.run(examine(Settings()))
    for subject, verdict, words in findings:
        _report(verdict, subject, words)
    raise typer.Exit(any(verdict is Severity.FAIL for _, verdict, _ in findings))


@app.command()
def backup(
    file: Annotated[Path | None, typer.Argument(help="By default, in the data folder's backups/.")] = None,
) -> None:
    """Copy the store: members, ratings, places and picks. The bot can keep running."""
    from core.services.backup import back_up

    print(back_up(Settings().folder, file))


@app.command()
def restore(file: Path) -> None:
    """Put a backup in the store's place. Stop the bot first."""
    from core.services import backup

    print(backup.restore(Settings().folder, file))


def _report(verdict: str, subject: str, words: str) -> None:
    print(f"{verdict:<5} {subject:<12} {words}")


def _log(level: int) -> None:
    logging.basicConfig(level=level, format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    logging.getLogger("discord.client").addFilter(lambda record: "voice will NOT" not in record.getMessage())
    # It warns of a missing intent, which `serve` explains better.
    logging.getLogger("discord.ext.commands.bot").setLevel(logging.ERROR)
