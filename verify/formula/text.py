"""A tree as text. Without display names and measured constants, the text parses back to the same tree."""

import re
from fractions import Fraction
from functools import partial

from flint import fmpz

from verify.kernel.terms.rewriting import opened
from verify.kernel.terms.sorts import BINDERS
from verify.kernel.terms.tree import Node, fold, postorder, require_node

CHOICE, IMPLICATION, DISJUNCTION, CONJUNCTION, NEGATION, COMPARISON, SUM, PRODUCT, SIGN, POWER = range(10)
COMPARISONS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "=": "eq", "!=": "ne"}
ATOM = POWER + 1
Printed = tuple[str, int]  # the text, and how tightly it binds

_INFIX = {
    **{op: (f" {sign} ", COMPARISON) for sign, op in COMPARISONS.items()},
    "add": (" + ", SUM),
    "sub": (" - ", SUM),
    "mul": ("*", PRODUCT),
    "div": ("/", PRODUCT),
    "and": (" and ", CONJUNCTION),
    "or": (" or ", DISJUNCTION),
}
_LEAVES = {"pi": "pi", "e": "E", "infinity": "oo", "and": "True", "or": "False"}
_LATEX_WORDS = {
    **dict.fromkeys(("left", "right", "mathrm", "operatorname", "text", "mathcal", "mathbb", *",;!: "), ""),
    "ne": "!=",
    "le": "<=",
    "ge": ">=",
    "to": "->",
    "cdot": "*",
    "pm": "+-",
    "mp": "-+",
    "|": "||",
    "ell": "l",
    "infty": "oo",
    "lfloor": "floor(",
    "rfloor": ")",
    "ldots": "...",
    "dots": "...",
    "varepsilon": "epsilon",
    "tilde": "~",
    "hat": "^",
}


def to_text(root: Node) -> str:
    """
    >>> from verify.formula import parse
    >>> to_text(parse("-(x+1)²/2"))
    '-(x + 1)^2/2'
    """
    letters = {opened(node)[0] for node in postorder(require_node(root), shown_args) if node.op in BINDERS}
    return fold(root, partial(_print, root.variables | letters), shown_args)[0]


def shown_args(node: Node) -> tuple[Node, ...]:
    """A binder shows its body in terms of its letter, and a name shows its arguments."""
    if node.op in BINDERS:
        return opened(node)[1], *node.args[1:]
    return node.args[1:] if node.op == "named" else node.args


def written_size(node: Node) -> int:
    return fold(node, lambda _, sizes: 1 + sum(sizes), shown_args)


def place_arguments(name: str, arguments: list[str], brackets: tuple[str, str] = ("(", ")")) -> str:
    """A display name with its arguments at the marks #1, #2, or else after it."""
    if "#" in name:
        return re.sub(r"#([1-9])", lambda mark: arguments[int(mark[1]) - 1], name)
    return f"{name}{brackets[0]}{', '.join(arguments)}{brackets[1]}" if arguments else name


def latex_as_text(latex: str) -> str:
    r"""A rough reading of a short LaTeX name, for terminals.

    >>> latex_as_text(r"\tilde\phi_{\ell + 1} \ne \frac{\pi}{2} \cdot \sqrt{d}")
    '~phi_(l + 1) != (pi)/(2) * sqrt(d)'
    """
    text = re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"(\1)/(\2)", latex)
    text = re.sub(r"(\\sqrt|[_^](?=\{[^{}]*[-+/]))\{([^{}]*)\}", r"\1(\2)", text)
    return re.sub(r"\\([A-Za-z]+|.)|[{}]", lambda word: _LATEX_WORDS.get(word[1], word[1] or ""), text)


def _at_least(level: int, part: Printed) -> str:
    return part[0] if part[1] >= level else f"({part[0]})"


def _print(variables: frozenset[str], node: Node, parts: list[Printed]) -> Printed:
    texts = [text for text, _ in parts]
    if not parts and node.op in _LEAVES:
        return _LEAVES[node.op], ATOM
    if node.op in _INFIX:
        sign, level = _INFIX[node.op]
        return sign.join([_at_least(level, parts[0]), *(_at_least(level + 1, part) for part in parts[1:])]), level
    match node.op:
        case "number":
            return _number(node.payload)
        case "variable":
            return node.payload, ATOM
        case "neg":
            return f"-{_at_least(POWER, parts[0])}", SIGN
        case "pow":
            return f"{_at_least(ATOM, parts[0])}^{_at_least(ATOM, parts[1])}", POWER
        case "if":
            return f"{_at_least(SUM, parts[1])} if {texts[0]} else {texts[2]}", CHOICE
        case "not":
            return f"not {_at_least(NEGATION, parts[0])}", NEGATION
        case "implies":
            return f"{_at_least(DISJUNCTION, parts[0])} implies {texts[1]}", IMPLICATION
        case "named":
            return place_arguments(latex_as_text(re.sub(r"\{(#\d)\}", r"[\1]", node.payload)), texts), ATOM
        case "enclosed":
            return latex_as_text(node.payload.latex), ATOM
        case "iterate" | "sum" | "integral" | "limit":
            texts = [texts[0], opened(node)[0], *(texts[1:] or ["oo"])]
    # A variable shadows a function of its name, but only as it is spelt.
    name = next((name for name in (node.op, node.op.title()) if name not in variables), node.op.upper())
    return f"{name}({', '.join(texts)})", ATOM


def _number(value: Fraction) -> Printed:
    if value.denominator == 1:
        return integer_text(value.numerator), ATOM if value >= 0 else SIGN
    return f"{integer_text(value.numerator)}/{integer_text(value.denominator)}", PRODUCT


def integer_text(value: int) -> str:
    return str(fmpz(value))  # Python's own str stops at 4,300 digits
