"""Domains and intervals in LaTeX, translated to typed text."""

import re

from verify.formula.latex_reader import LatexReader
from verify.formula.latex_tokens import RELATIONS

_OPENERS = ("[", "(", "]")
_SETS = {
    **{name: name for name in "RZN"},
    **{f"{name}_{sign}0": f"{name} {ray}0, oo)" for name in "RZ" for sign, ray in ((">", "("), (">=", "["))},
    **dict.fromkeys(("N_0", "N_>=0"), "0..oo"),
    **dict.fromkeys(("N^*", "N^+", "N_+", "N_>0", "N_>=1", "Z^+", "Z_>=1"), "1..oo"),
}


def domain_text(latex: str) -> str:
    r"""
    >>> domain_text(r"x \in \left(0, \frac{\pi}{2}\right], \quad n \in \{1, 2, \dots\}")
    'x in (0, pi/2] , n in 1..oo'
    """
    reader = LatexReader(latex, None)
    parts = [_set(reader)] if reader.next in (*_OPENERS, r"\{", r"\mathbb") else []
    while reader.next:
        if reader.accept(r"\in"):
            parts += ["in", _set(reader)]
        elif reader.next in (",", "and", *RELATIONS):
            parts.append(reader.take())
        elif parts and parts[-1] not in (",", "and", *RELATIONS):
            reader.unexpected()
        else:
            reader.accept(r"\forall")
            parts.append(reader.run("", ",", "and", r"\in", *RELATIONS).text)
    return " ".join(parts)


def _set(reader: LatexReader) -> str:
    if reader.accept(r"\mathbb"):
        return _named_set(reader)
    if reader.accept(r"\{"):
        return _listed(reader)
    if opener := reader.accept(*_OPENERS):
        return opener + reader.run("]", ")", "[").text.replace(" , ", ", ") + reader.take()
    first = reader.run("", ",", "and", r"\ldots").text
    return f"{first}..{reader.run('', ',', 'and').text}" if reader.accept(r"\ldots") else first


def _named_set(reader: LatexReader) -> str:
    name = ""
    while not name or reader.next in ("_", "^"):
        name += reader.accept("_", "^")
        is_braced = reader.accept("{")
        name += reader.take() or reader.unexpected()
        while is_braced and not reader.accept("}"):
            name += reader.take() or reader.unexpected()
    if name in ("R^+", "R_+", "Z_+"):
        reader.fail(r"this could be `(0, oo)` or `[0, oo)`; write the subscript {>0} or {\ge 0}")
    return _SETS.get(name) or reader.fail(f"the set {name} is not supported")


def _listed(reader: LatexReader) -> str:
    """{1, ..., 9} or {0, 1, 2, ...}."""
    items: list[str] = []
    while not items or reader.accept(","):
        items.append("..." if reader.accept(r"\ldots") else reader.run(",", r"\}").text.replace("- ", "-"))
    reader.expect(r"\}")
    usage = r"a set of whole numbers is written \{1, \dots, 9\} or \{0, 1, 2, \dots\}, in steps of one"
    if items.count("...") != 1 or len(items) == 1 or "..." not in items[-2:]:
        reader.fail(usage)
    first, last = items[: items.index("...")], items[items.index("...") + 1 :]
    are_whole = all(re.fullmatch("-?[0-9]{1,18}", item) for item in first)
    if len(first) > 1 and not (are_whole and all(int(n) == int(first[0]) + step for step, n in enumerate(first))):
        reader.fail(usage)
    return f"{first[0] if first else '-oo'}..{last[0] if last else 'oo'}"
