"""Pasted LaTeX as a list of signs, without what only sets its layout."""

import re
from collections.abc import Iterator
from typing import NamedTuple, NoReturn

from pylatexenc.latexwalker import LatexWalker, LatexWalkerEndOfStream, LatexWalkerParseError
from pylatexenc.macrospec import LatexContextDb

from verify.formula.tokens import GREEK, error_at
from verify.limits import FORMULA_LENGTH

TOUCHING, BLANK, THIN, WIDE = range(4)
RELATIONS = ("<", "<=", ">", ">=", "=", "≠")
CONNECTIVES = ("and", "or", "not", "implies")
CONDITION_WORDS = ('"if"', '"for"', '"when"', '",if"')
_BETWEEN_FORMULAS = (*CONNECTIVES, *CONDITION_WORDS, ",", ".", r"\in", r"\\", r"\end{cases}")

_SPELLINGS = {
    "<=": r"\le \leq \leqslant \leqq ≤ ⩽",
    ">=": r"\ge \geq \geqslant \geqq ≥ ⩾",
    "<": r"\lt",
    ">": r"\gt",
    "≠": r"\ne \neq",
    "-": "− –",
    "*": r"\cdot \times \ast · × ⋅",
    "/": r"\div",
    "|": r"\vert",
    "[": r"\lbrack",
    "]": r"\rbrack",
    r"\{": r"\lbrace",
    r"\}": r"\rbrace",
    "and": r"\land \wedge",
    "or": r"\lor \vee",
    "not": r"\neg \lnot",
    "implies": r"\implies \Rightarrow \Longrightarrow ⇒ ⟹",
    r"\in": "∈",
    r"\infty": "∞",
    r"\to": r"\rightarrow \longrightarrow →",
    r"\ldots": r"\dots \cdots \dotsc …",
    r"\frac": r"\dfrac \tfrac \cfrac \nicefrac \sfrac",
    r"\begin{cases}": r"\begin{dcases}",
    r"\end{cases}": r"\end{dcases}",
}
_SAME = {spelling: sign for sign, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_SAME |= {letter: f"\\{name}" for letter, name in GREEK.items()}
_PAIRS = {("<", "="): "<=", (">", "="): ">=", ("=", "="): "=", (r"\not", "="): "≠", (".", "."): r"\ldots"}
_SPACE = re.compile(r"~|\\([,;:>\s]|thinspace|medspace|thickspace|enspace)")
_LAYOUT = re.compile(r"\\(!|(display|text|script)style|(no)?limits|nonumber|notag|mathop|allowbreak)")
_SIZE = re.compile(r"\\(m?left|m?right|[bB]igg?[lr]?)")
_FENCES = (
    "(",
    ")",
    "[",
    "]",
    "|",
    "/",
    r"\{",
    r"\}",
    r"\lvert",
    r"\rvert",
    r"\lfloor",
    r"\rfloor",
    r"\lceil",
    r"\rceil",
)
_DISPLAY = re.compile(
    r"\$\$?|\\[][()]|\\(begin|end)\{(equation|displaymath|math|align|aligned|gather|multline|split|eqnarray)\*?\}"
)
_WORDS = re.compile(r"\\(text|textrm|textit|textnormal|mbox|mathrm|mathit|operatorname)")
_LEADING = re.compile(r"\[[0-9.]+(pt|ex|em|mm|cm)\]")
_KEYWORD = re.compile(r"(?<![A-Za-z])(and|or|not|implies|in)(?=[\s$])")
_ESCAPED = re.compile(r"[\a\b\f\v]|\t(an|imes|ext|heta|au|frac|o\b)|\r(ight|ho|vert|floor|ceil)|\n(eq?|u)(?![\w^])")


class Sign(NamedTuple):
    text: str  # a character, a macro, a connective, a word in quotes, or empty at the end
    start: int
    gap: int  # how much space comes before it


def signs_of(latex: str) -> list[Sign]:
    r"""
    >>> [sign.text for sign in signs_of(r"$\left| x \right| \leq \mathrm{e}. \label{a}$")]
    ['\\lvert', 'x', '\\rvert', '<=', '"e"', '']
    """
    FORMULA_LENGTH.check(len(latex))
    if escape := _ESCAPED.search(latex):
        raise error_at(latex, escape.start(), 'a backslash was read as an escape here; in Python write r"..."')
    return [*_unaligned(latex, list(_meaningful(latex))), Sign("", len(latex), WIDE)]


def _tokens(latex: str) -> Iterator[Sign]:
    walker = LatexWalker(latex, latex_context=LatexContextDb(), tolerant_parsing=False)
    state, position = walker.make_parsing_state(), 0
    while position < len(latex.rstrip()):
        try:
            token = walker.get_token(position, parsing_state=state)
        except (LatexWalkerParseError, LatexWalkerEndOfStream):
            raise error_at(latex, position, "this macro is incomplete") from None
        position = token.pos + token.len
        text = f"\\{token.arg}" if token.tok == "macro" else "".join(latex[token.pos : position].split())
        if text.startswith("%") and text != "%":
            raise error_at(latex, token.pos, "% starts a comment, which would not be read; remove it")
        if text not in ("", "%"):
            yield Sign(_SAME.get(text, text), token.pos, BLANK if latex[: token.pos][-1:].isspace() else TOUCHING)


def _meaningful(latex: str) -> Iterator[Sign]:
    waiting = list(_tokens(latex))[::-1]

    def fail(cause: str) -> NoReturn:
        raise error_at(latex, start, cause)

    def upcoming() -> str:
        return waiting[-1].text if waiting else ""

    def argument() -> str:
        if upcoming() == "*":
            waiting.pop()
        parts: list[Sign] = []
        depth = 0
        while depth or not parts:
            parts.append(waiting.pop() if waiting else fail(f"{text} lacks its argument, or a closing brace"))
            depth += (parts[-1].text == "{") - (parts[-1].text == "}")
        texts = [part.text for part in parts]
        if "$" in texts[1:]:  # as in \text{if $x < 0$}
            waiting.extend(parts[-2 : texts.index("$") - 1 : -1])
            del texts[texts.index("$") :]
        return "".join(part for part in texts if part not in ("{", "}") and not _SPACE.fullmatch(part))

    space = TOUCHING
    while waiting:
        text, start, gap = waiting.pop()
        if text in (r"\quad", r"\qquad") or _SPACE.fullmatch(text):
            space = WIDE if "quad" in text or space else THIN
        elif text in (r"\label", r"\tag", r"\hspace"):
            argument()
            space = WIDE
        elif not _LAYOUT.fullmatch(text):
            if _SIZE.fullmatch(text):
                fence = waiting.pop().text if upcoming() in _FENCES else fail(f"{text}{upcoming()} is not supported")
                side = "l" if text.endswith(("left", "l")) else "r" if text.endswith(("right", "r")) else ""
                text = rf"\{side}vert" if fence == "|" and side else fence
            elif _WORDS.fullmatch(text) or (text == "{" and upcoming() == r"\rm"):
                if text == "{":
                    waiting[-1] = Sign("{", start, gap)
                word = argument()
                text = word if word in (*CONNECTIVES, "", ",", ".") else f'"{word}"'
            elif (text, upcoming()) in _PAIRS:
                text = _PAIRS[text, waiting.pop().text]
                if text == r"\ldots" and upcoming() == ".":
                    waiting.pop()
            elif text == "!" and upcoming() == "=" and waiting[-1].gap == TOUCHING:
                fail(r"a!=b could be `a! = b` or `a \ne b`; write one of them")
            elif text == r"\\" and (leading := _LEADING.match(latex, start + 2)):
                while waiting and waiting[-1].start < leading.end():
                    waiting.pop()
            elif text.isalpha() and (spelled := _KEYWORD.match(latex, start)):
                del waiting[1 - len(spelled[0]) :]
                text = r"\in" if spelled[0] == "in" else spelled[0]
            if text:
                yield Sign(text, start, max(gap, space))
            space = TOUCHING if text else WIDE


def _unaligned(latex: str, signs: list[Sign]) -> Iterator[Sign]:
    """Without the marks of displays and of alignment, or the final punctuation. Two formulas never run together."""
    while signs and (signs[-1].text in (",", ".", ";", r"\\") or _DISPLAY.fullmatch(signs[-1].text)):
        signs.pop()
    open_cases, before = 0, ""
    for place, sign in enumerate(signs):
        open_cases += (sign.text == r"\begin{cases}") - (sign.text == r"\end{cases}")
        after = [following.text for following in signs[place + 1 : place + 3]] + ["", ""]
        if _DISPLAY.fullmatch(sign.text):
            is_mark = not before or not {before, after[0]}.isdisjoint(_BETWEEN_FORMULAS)
        elif open_cases or sign.text not in ("&", r"\\"):
            before = sign.text
            yield sign
            continue
        elif sign.text == "&":
            is_mark = before in ("", *RELATIONS) or after[0] in RELATIONS or signs[place - 1].text == r"\\"
        else:
            is_continued = after[0] == "&" and after[1] in (*RELATIONS, "+", "*")
            is_mark = is_continued or after[0] in RELATIONS
        if not is_mark:
            raise error_at(latex, sign.start, r"a second formula may start here; join statements with \land")
