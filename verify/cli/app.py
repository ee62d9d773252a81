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
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperOption

from verify.cli import commands
from verify.errors import InputError, NotReached
from verify.workers import ONE_THREAD, WorkerDied, collect_garbage_rarely

_OPTION = re.compile(r"--([a-z][-a-z]*(=.*)?)?|-h|-[mWLp]([0-9.,/]+|inf)?", re.DOTALL)


class _Command(TyperCommand):
    """Takes "-x + 1" or "-0.5" as a value and not as an option, by moving the arguments behind "--"."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        valued = {name for it in self.params if isinstance(it, TyperOption) and not it.is_flag for name in it.opts}
        options: list[str] = []
        arguments: list[str] = []
        words = iter(args)
        for word in words:
            if word == "--":
                arguments += words
            elif word in valued:
                if (value := next(words, None)) is None:
                    ctx.fail(f"Option {word!r} requires an argument.")
                options += [word, str(value)]
            else:
                (options if _OPTION.fullmatch(word) else arguments).append(word)
        return super().parse_args(ctx, [*options, "--", *arguments])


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
        app.command(module.name, cls=_Command, short_help=command.__doc__.partition("\n")[0])(command)
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    words = list(sys.argv[1:] if arguments is None else arguments)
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
