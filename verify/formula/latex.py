"""A tree as LaTeX, in the subset that MathML converters, KaTeX and MathJax share."""

import re
from collections.abc import Sequence
from fractions import Fraction

from verify.formula.text import (
    ATOM,
    COMPARISON,
    CONJUNCTION,
    DISJUNCTION,
    IMPLICATION,
    NEGATION,
    POWER,
    PRODUCT,
    SUM,
    Printed,
    integer_text,
    place_arguments,
    shown_args,
)
from verify.formula.tokens import GREEK
from verify.kernel.terms.domains import Interval
from verify.kernel.terms.records import record_of
from verify.kernel.terms.rewriting import opened
from verify.kernel.terms.tree import Node, fold

RELATION_SIGNS = {"lt": "<", "le": r"\le", "gt": ">", "ge": r"\ge", "eq": "=", "ne": r"\ne"}
_LEAVES = {"infinity": r"\infty", "and": r"\text{true}", "or": r"\text{false}"}
_LETTERS = {
    **{name: f"\\{name}" for name in GREEK.values()},
    "l": r"\ell",
    "eps": r"\varepsilon",
    "epsilon": r"\varepsilon",
}
_TALL = re.compile(r"\\(frac|sum|int|begin|lim)")


def to_latex(root: Node) -> str:
    r"""
    >>> from verify.formula import parse_statement
    >>> print(to_latex(parse_statement("0 <= sin(pi x)/pi <= x")))
    0 \le \frac{\sin(\pi x)}{\pi} \le x
    """
    shown: dict[Node, str] = {}

    def combine(node: Node, parts: list[Printed]) -> Printed:
        printed = _conjunction(node, parts, shown) if node.op == "and" and parts else _print(node, parts)
        shown[node] = printed[0]
        return printed

    return fold(root, combine, shown_args)[0]


def variable_latex(name: str) -> str:
    match = re.fullmatch(r"([^\W\d_]+)_?(\w*)", name)
    stem, index = match.groups() if match else ("?", "")
    letter = _LETTERS.get(stem, stem if len(stem) == 1 else rf"\mathit{{{stem}}}")
    return f"{letter}_{{{index.replace('_', ',')}}}" if index else letter


def membership_latex(names: Sequence[str], domain: Interval) -> str:
    symbol = ", ".join(r"\ldots" if name == "..." else variable_latex(name) for name in names)
    lower = r"-\infty" if domain.lower is None else to_latex(domain.lower)
    upper = r"\infty" if domain.upper is None else to_latex(domain.upper)
    if domain.lower is None and domain.upper is None:
        return rf"{symbol} \in \mathbb{{{'Z' if domain.integer else 'R'}}}"
    if domain.integer:
        ends = [lower] * (domain.lower is not None) + [r"\ldots"] + [upper] * (domain.upper is not None)
        if domain.upper is None and domain.lower is not None:
            ends.insert(1, str(domain.lower.payload + 1))
        return rf"{symbol} \in \{{{', '.join(ends)}\}}"
    return rf"{symbol} \in {_fenced(f'{lower}, {upper}', '[('[domain.lower_open], '])'[domain.upper_open])}"


def _fenced(text: str, left: str = "(", right: str = ")") -> str:
    if _TALL.search(text):
        return rf"\left{left} {text} \right{right}"
    return f"{left}{text}{right}"


def _at_least(level: int, part: Printed) -> str:
    return part[0] if part[1] >= level else _fenced(part[0])


def _unsigned(level: int, part: Printed) -> str:
    return _fenced(part[0]) if part[0].startswith("-") else _at_least(level, part)


def _print(node: Node, parts: list[Printed]) -> Printed:
    texts = [text for text, _ in parts]
    if not parts and node.op in _LEAVES:
        return _LEAVES[node.op], ATOM
    if node.op in RELATION_SIGNS:
        return f"{texts[0]} {RELATION_SIGNS[node.op]} {texts[1]}", COMPARISON
    match node.op:
        case "number":
            return _number(node.payload)
        case "variable":
            return variable_latex(node.payload), ATOM
        case "add" | "sub":
            return f"{texts[0]} {'+' if node.op == 'add' else '-'} {_unsigned(PRODUCT, parts[1])}", SUM
        case "mul":
            right = _unsigned(PRODUCT, parts[1])
            dot = r" \cdot " if re.match(r"\{*([0-9]|\\frac\{[0-9])", right) else " "
            return _at_least(PRODUCT, parts[0]) + dot + right, PRODUCT
        case "div":
            return rf"\frac{{{texts[0]}}}{{{texts[1]}}}", POWER
        case "neg":
            return f"-{_unsigned(PRODUCT, parts[0])}", PRODUCT
        case "pow":
            base = texts[0] if node.args[0].op == "variable" else f"{{{_at_least(ATOM, parts[0])}}}"
            return f"{base}^{{{_flattened(node.args[1], texts[1])}}}", POWER
        case "if":
            return _cases(node, texts), SUM
        case "not":
            return rf"\neg {_fenced(texts[0])}", NEGATION
        case "or":
            return r" \quad\text{or}\quad ".join(_at_least(NEGATION, part) for part in parts), DISJUNCTION
        case "implies":
            return rf"{_at_least(DISJUNCTION, parts[0])} \quad\Longrightarrow\quad {texts[1]}", IMPLICATION
        case "named":
            tall = any(_TALL.search(text) for text in texts)
            return place_arguments(node.payload, texts, (r"\left(", r"\right)") if tall else ("(", ")")), ATOM
        case "enclosed":
            return node.payload.latex, ATOM
        case "iterate" | "sum" | "integral" | "limit":
            return _binder(node, parts)
    return _call(record_of(node.op).name.latex, texts)


def _call(template: str, arguments: list[str]) -> Printed:
    others = [text for place, text in enumerate(arguments, 1) if f"#{place}" not in template]
    name = place_arguments(template, arguments) if "#" in template else template
    if others:
        return name + _fenced(", ".join(others)), ATOM
    return name, POWER if arguments and template.endswith("}") else ATOM


def _flattened(exponent: Node, text: str) -> str:
    """A simple fraction in an exponent reads better with a slash."""
    simple = re.fullmatch(r"(-?)\\frac\{(-?[\w\\]+)\}\{(\\?\w+)\}", text)
    return f"{simple[1]}{simple[2]}/{simple[3]}" if simple and exponent.depth <= 3 else text


def _conjunction(node: Node, parts: list[Printed], shown: dict[Node, str]) -> Printed:
    """Relations that share a side are set as one chain."""
    groups: list[str] = []
    previous = None
    for part, printed in zip(node.args, parts, strict=True):
        if previous is not None and part.op in RELATION_SIGNS and previous.args[1] is part.args[0]:
            groups[-1] += f" {RELATION_SIGNS[part.op]} {shown[part.args[1]]}"
        else:
            groups.append(_at_least(NEGATION, printed))
        previous = part if part.op in RELATION_SIGNS and part.op != "ne" else None
    return r" \quad\text{and}\quad ".join(groups), CONJUNCTION if len(groups) > 1 else COMPARISON


def _cases(node: Node, texts: list[str]) -> str:
    opening = r"\begin{cases} "
    rest = (
        texts[2].removeprefix(opening) if node.args[2].op == "if" else rf"{texts[2]} & \text{{otherwise}} \end{{cases}}"
    )
    return rf"{opening}{texts[1]} & {texts[0]} \\ {rest}"


def _binder(node: Node, parts: list[Printed]) -> Printed:
    letter, step = opened(node)
    bound, body, ends = variable_latex(letter), _at_least(PRODUCT, parts[0]), [text for text, _ in parts[1:]]
    match node.op:
        case "sum":
            return rf"\sum\limits_{{{bound} = {ends[0]}}}^{{{ends[1]}}} {body}", SUM
        case "integral":
            return rf"\int_{{{ends[0]}}}^{{{ends[1]}}} {body} \, d{bound}", PRODUCT
        case "limit":
            return rf"\lim\limits_{{{bound} \to \infty}} {body}", SUM
    is_named = step.op == "named" and "#" not in step.payload and [a.payload for a in step.args[1:]] == [letter]
    name = step.payload if is_named else _fenced(rf"{bound} \mapsto {parts[0][0]}")
    return rf"{{{name}}}^{{\circ {_at_least(ATOM, parts[2])}}}{_fenced(ends[0])}", POWER


def _number(value: Fraction) -> Printed:
    if value < 0:
        return f"-{_number(-value)[0]}", PRODUCT
    top, bottom = integer_text(value.numerator), integer_text(value.denominator)
    if value.denominator == 1:
        digits = top.rstrip("0")
        return _scientific(digits, len(top) - len(digits)) if len(top) - len(digits) > 5 else (top, ATOM)
    places = next((n for n in range(len(bottom) - 1, len(bottom) + 3) if 10**n % value.denominator == 0), None)
    if value.denominator < 100 or value.denominator % 5 or places is None:
        return rf"\frac{{{top}}}{{{bottom}}}", POWER
    digits = integer_text(int(value * 10**places))
    if places - len(digits) > 3:
        return _scientific(digits, -places)
    digits = digits.zfill(places + 1)
    return f"{digits[:-places]}.{digits[-places:]}", ATOM


def _scientific(digits: str, shift: int) -> Printed:
    power = f"10^{{{shift + len(digits) - 1}}}"
    if digits == "1":
        return power, POWER
    return rf"{f'{digits[0]}.{digits[1:]}'.rstrip('.')} \cdot {power}", PRODUCT
