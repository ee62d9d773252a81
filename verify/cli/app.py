"""The `verify` program: gathers the commands, and turns expected failures into messages and exit codes."""

import atexit
import gc
import importlib
import io
import json
import os
import pkgutil
import re
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from verify.cli import commands
from verify.errors import InputError, NotReached
from verify.workers import ONE_THREAD, WorkerDied, collect_garbage_rarely

_OPTION = re.compile(r"--([a-z][-a-z]*(=.*)?)?|-h|-[mWLp]([0-9.,/]+|inf)?", re.DOTALL)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("fourier-resnet-verify"))
        raise typer.Exit


def _program(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Check mathematics statement by statement, and measure networks that approximate discontinuous functions.

    Exit codes: 0 all holds; 1 something is refuted or broke; 2 bad input; 3 undecided, or digits not reached.
    """


def application() -> typer.Typer:
    app = typer.Typer(
        callback=_program,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    for module in pkgutil.iter_modules(commands.__path__):
        command = importlib.import_module(f"{commands.__name__}.{module.name}").command
        app.command(module.name, short_help=command.__doc__.partition("\n")[0])(command)
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    typed = sys.argv[1:] if arguments is None else arguments
    # A leading space makes "-x + 1" or "-0.5" a value and not an option.
    words = [f" {word}" if word.startswith("-") and not _OPTION.fullmatch(word) else word for word in typed]
    os.environ.update({**ONE_THREAD, **os.environ})
    collect_garbage_rarely()
    atexit.register(gc.freeze)  # the last collection would only delay the exit
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        application()(words, prog_name="verify")
    except (InputError, NotReached, WorkerDied, RecursionError, MemoryError) as failure:
        code, cause = _explained(failure)
        if "--json" in words:
            print(json.dumps({"failure": cause}))
        print(f"verify: {cause}", file=sys.stderr)
        sys.exit(code)


def _explained(failure: BaseException) -> tuple[int, str]:
    match failure:
        case InputError():
            return 2, str(failure)
        case RecursionError():
            return 2, "the input is nested too deeply; write it in a flatter form"
        case NotReached():
            return 3, str(failure)
        case MemoryError():
            return 3, "out of memory; ask for a smaller problem"
    return 1, str(failure)
