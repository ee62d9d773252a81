"""Tables on standard output."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from verify.claims.exhibits import Table


def print_tables(tables: Iterable[Table]) -> None:
    """Each under its caption, in aligned columns that are never wrapped or cut short."""
    for table in tables:
        lines = [table.header, *table.rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        print(table.caption)
        for line in lines:
            print("  ".join(map(str.ljust, ("", *line), (0, *widths))).rstrip())
        print()
