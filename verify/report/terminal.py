"""Results in a terminal."""

import re
from collections.abc import Iterable

from rich.console import Console
from rich.table import Table
from rich.text import Text

from verify.claims.paper import Claim
from verify.claims.results import ClaimResult, Results
from verify.formula.text import latex_as_text
from verify.report.outline import KINDS, Outline, cause, facts, rerun_command, summary
from verify.verdict import Verdict

_COLOURS = dict(zip(Verdict, ("green", "blue", "magenta", "yellow", "red", "reverse red"), strict=True))
_MOST_LISTED = 40  # a longer run is summarised by result


def _console() -> Console:
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = 160
    return console


def _verdict(verdict: Verdict | None, label: str = "") -> Text:
    return Text() if verdict is None else Text(label or str(verdict), style=_COLOURS[verdict])


def _readable(text: str) -> str:
    return re.sub(r"(?<!\\)\$([^$]+)\$", lambda math: latex_as_text(math[1]), text).replace(r"\$", "$")


def _print_rows(rows: Iterable[Iterable[str | Text]], columns: int) -> None:
    table = Table.grid(padding=(0, 2))
    for index in range(columns):
        table.add_column(no_wrap=index < columns - 1, overflow="fold")
    for row in rows:
        table.add_row(*row)
    console = _console()
    for line in console.render_lines(table, pad=False):
        text = Text.assemble(*((segment.text, segment.style or "") for segment in line))
        text.rstrip()
        console.print(text, soft_wrap=True)


def print_claims(claims: Iterable[Claim]) -> None:
    labels = {kind: f"[{label.lower()}] " for kind, label in KINDS.items()}
    _print_rows(((claim.id, labels.get(claim.kind, "") + _readable(summary(claim))) for claim in claims), 2)


def print_summary(results: Results) -> None:
    outline, console = Outline(results), _console()
    listed = list(results.claims)
    if len(listed) > _MOST_LISTED:
        sections = [section for chapter in outline.chapters for section in chapter.sections if section.steps]
        _print_rows(((_verdict(it.verdict, it.label), it.id, it.basis) for it in sections), 3)
        console.print()
        listed = [result for result in listed if result.exit_code or result.claim.kind == "erratum"]
    rows = [(_verdict(result.verdict), result.claim.id, _remark(result)) for result in listed]
    rows += [(_verdict(Verdict.ERROR), made.entry.id, made.failure) for made in results.exhibits if made.failure]
    _print_rows(rows, 3)
    console.print(Text.assemble("\n", (outline.headline, "bold"), f" {outline.standfirst}".rstrip()))
    console.print(Text(", ").join(Text.assemble(f"{count} ", _verdict(verdict)) for verdict, count in outline.tally))


def _remark(result: ClaimResult) -> str:
    if result.evidence.witness is None:
        return result.reason
    witness = f"{'at ' * bool(result.evidence.witness.values)}{result.evidence.witness}"
    return "; ".join(filter(None, ["false as printed" * (result.claim.kind == "erratum"), witness, cause(result)]))


def details(result: ClaimResult) -> list[tuple[str, str]]:
    claim, display = result.claim, result.evidence.display
    rows = [("Says", _readable(" ".join(claim.description.split())))]
    if display is not None:
        omitted = [f"({display.omitted} more, too long to print)"] * bool(display.omitted)
        rows += [
            ("Shown for", display.instance),
            ("Statement", "\n".join([*(row.text for row in display.rows), *omitted])),
            ("Where", "\n".join(line.text for line in display.where)),
        ]
    rows += [
        *((label, _readable(text)) for label, text in facts(result)),
        ("Proof", "\n".join(result.evidence.proof)),
        ("Uses", ", ".join(used.id for used in claim.uses)),
        ("Background", ", ".join(related.id for related in claim.background)),
        ("Correction", claim.corrected.id if claim.corrected else ""),
        ("Rerun", rerun_command(claim)),
    ]
    return [(label, text) for label, text in rows if text]


def print_claim(result: ClaimResult) -> None:
    kind = f" ({KINDS[result.claim.kind].lower()})" if result.claim.kind in KINDS else ""
    _console().print(Text.assemble((result.claim.id, "bold"), ": ", _verdict(result.verdict), kind))
    _print_rows(((Text(label, style="dim"), text) for label, text in details(result)), 2)
