"""Typed or pasted text, cut into tokens."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import groupby

from verify.errors import InputError
from verify.formula.vocabulary import CONSTANTS, FUNCTIONS, INFINITIES, SPECIAL_FUNCTIONS
from verify.limits import FORMULA_LENGTH

GREEK = {letter: unicodedata.name(letter).split()[-1].lower() for letter in "αβγδεζηθκμνξπρστφχψω"} | {"λ": "lambda"}
FACTOR_NAME = re.compile(r"[a-eijkm-z][0-9_]*|l")  # x(1 - x) is a product, but f(x) and phi(x) are calls
_SIGNS = {
    **dict.fromkeys("−–—‐", "-"),
    **dict.fromkeys("×·⋅∗∙", "*"),
    **dict.fromkeys("÷⁄∕", "/"),
    **dict.fromkeys("≤⩽≦", "<="),
    **dict.fromkeys("≥⩾≧", ">="),
    **dict.fromkeys("⇒⟹→", " implies "),
    **dict.fromkeys("\u200b\ufeff\u2061\u2062", " "),
    "≠": "!=",
    "∣": "|",
    "∞": " oo ",
    "∈": " in ",
    "∧": " and ",
    "∨": " or ",
    "¬": " not ",
    "ˆ": "^",
    "⌊": " floor(",
    "⌋": ")",
    "⌈": " ceil(",
    "⌉": ")",
    "ℓ": "l",
}
_VULGAR_FRACTION = re.compile("(?<![0-9])([0-9]*)([¼-¾⅐-⅞])")
_CAPITALS = "".join(name.upper() for name in SPECIAL_FUNCTIONS if not name.isascii())  # such as Γ
_TOKEN = re.compile(
    rf"""(?P<number>(?:[0-9]+(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)
      | (?P<name>[A-Za-z][A-Za-z0-9_]*|[π{_CAPITALS}]|[{"".join(GREEK)}][0-9_]*)
      | (?P<sign>\*\*|<=|>=|==|!=|=>|->|\.\.\.?|[-+*/^()\[\]{{}},<>=|&~!√∛])
      | (?P<space>\s+)""",
    re.VERBOSE,
)
_SYNONYMS = {"**": "^", "==": "=", "=>": "implies", "->": "implies", "&": "and", "~": "not", "...": ".."}
_ROOTS = {"√": "sqrt", "∛": "cbrt"}
_KEYWORDS = ("if", "else", "and", "or", "not", "implies", "in")
_WORD = "|".join(sorted([*FUNCTIONS, *CONSTANTS.keys() - {"e", "E"}, *INFINITIES, *_KEYWORDS], key=len, reverse=True))


@dataclass(frozen=True)
class Token:
    kind: str  # "number", "name", "end", or the sign or keyword itself
    text: str
    start: int
    after_space: bool


def is_latex(typed: object) -> bool:
    """Whether it has a mark that plain text never has."""
    return isinstance(typed, str) and re.search(r"[\\$]|_\{|\}_", typed) is not None


def tokenize(typed: str) -> tuple[str, list[Token]]:
    """The text in plain signs, and its tokens.

    >>> [token.text for token in tokenize("2πx² ≤ 1")[1]]
    ['2', 'pi', 'x', '^', '(', '2', ')', '<=', '1', '']
    """
    if not isinstance(typed, str):
        raise InputError(f"a formula is text, not {type(typed).__name__}")
    FORMULA_LENGTH.check(len(typed))
    if not typed.isascii():
        _require_distinct_letters(typed)
    text = "".join(_on_the_line("".join(run), place) for place, run in groupby(typed, _place))
    text = _VULGAR_FRACTION.sub(lambda match: f"({match[1]}+{match[2]})" if match[1] else f"({match[2]})", text)
    text = unicodedata.normalize("NFKC", text).translate(str.maketrans(_SIGNS))
    tokens: list[Token] = []
    position, after_space = 0, False
    while position < len(text):
        match = _TOKEN.match(text, position)
        if match is None:
            raise error_at(text, position, f"{text[position]!r} has no meaning in a formula")
        if match.lastgroup != "space":
            tokens.append(_token(match, after_space))
        position, after_space = match.end(), match.lastgroup == "space"
    return text, [*tokens, Token("end", "", len(text), after_space)]


def _require_distinct_letters(typed: str) -> None:
    """Variant letters, such as ϕ and φ or bold and plain x, are read as one, so a text may use only one of them."""
    seen: dict[str, str] = {}
    for sign in re.sub(_WORD, " ", "".join(map(_upright, typed))):
        letter = _SIGNS.get(sign, unicodedata.normalize("NFKC", sign))
        if sign == "ϖ":
            raise InputError("ϖ would be read as the constant π; give the variable another name")
        if sign.isalpha() and _place(sign) not in ("<super>", "<sub>") and seen.setdefault(letter, sign) != sign:
            raise InputError(f"{seen[letter]} and {sign} would be read as the same letter; rename one of them")


def _upright(sign: str) -> str:
    """Italic is how any letter is printed, and no variant."""
    is_italic = unicodedata.name(sign, "").startswith(("MATHEMATICAL ITALIC", "PLANCK CONSTANT", "MICRO", "FULLWIDTH"))
    return chr(int(unicodedata.decomposition(sign).split()[1], 16)) if is_italic else sign


def _place(sign: str) -> str:
    return unicodedata.decomposition(sign).partition(" ")[0]


def _on_the_line(run: str, place: str) -> str:
    """Raised or lowered signs, marked as such: Unicode's normal form alone would make a factor of the k in xᵏ."""
    if place == "<super>":
        return f"^({run})"
    if place != "<sub>" or run.isdigit():
        return run
    if not run.isalnum():
        raise InputError(f"the subscript {run} cannot be part of a name; give the variable a plain one, such as x1")
    return f"_{run} "


def _token(match: re.Match[str], after_space: bool) -> Token:
    text = _SYNONYMS.get(match[0], match[0])
    text = (GREEK | _ROOTS).get(text[0], text[0]) + text[1:]
    is_own_kind = text in _KEYWORDS or (match.lastgroup == "sign" and match[0] not in _ROOTS)
    kind = text if is_own_kind else "number" if match.lastgroup == "number" else "name"
    return Token(kind, text, match.start(), after_space)


def error_at(text: str, position: int, cause: str) -> InputError:
    first = max(position - 40, 0)
    excerpt = "".join(sign if sign.isprintable() else " " for sign in text[first : position + 30])
    return InputError(f"{cause}\n  {excerpt}\n  {' ' * (position - first)}^")
