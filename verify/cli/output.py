"""Results go to standard output, progress to standard error."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any


def print_json(document: Mapping[str, Any]) -> None:
    print(json.dumps(document, indent=2, allow_nan=False))


def print_fields(fields: Iterable[tuple[str, object]]) -> None:
    """Labels and values in two columns. A control character, which could rewrite the screen, is spelt out."""
    rows = list(fields)
    width = max((len(label) for label, _ in rows), default=0)
    for label, value in rows:
        text = "".join(it if it.isprintable() or it == "\n" else ascii(it)[1:-1] for it in str(value))
        print(f"{label:<{width}}  {text}".replace("\n", "\n" + " " * (width + 2)))


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """A bar on standard error, and the function ``(done, total)`` that moves it."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    columns = (*Progress.get_default_columns()[:2], MofNCompleteColumn())
    bar = Progress(*columns, console=console, transient=console.is_terminal, redirect_stdout=False)
    task = bar.add_task(label, total=None)

    def advance(done: int, total: int) -> None:
        bar.update(task, completed=done, total=total)
        bar.start()  # not before, so that a refusal of bad input stands alone

    try:
        yield advance
    finally:
        if bar.live.is_started:
            bar.stop()
