"""LaTeX translated to typed text, with every bracket and product written out. What print leaves open is refused."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple, NoReturn

from verify.formula.latex_tokens import CONDITION_WORDS, CONNECTIVES, RELATIONS, THIN, TOUCHING, WIDE, Sign, signs_of
from verify.formula.tokens import FACTOR_NAME, GREEK, error_at
from verify.formula.vocabulary import CONSTANTS, FUNCTIONS, is_reserved
from verify.limits import FORMULA_DEPTH, FORMULA_LENGTH, FORMULA_NESTING

_NAMES = [*GREEK.values(), "iota", "upsilon", "Gamma", "Delta", "Theta", "Lambda", "Xi", "Sigma", "Phi", "Psi", "Omega"]
_LETTERS = {f"\\{name}": name for name in _NAMES} | {r"\ell": "l"}
_LETTERS |= {rf"\var{name}": name for name in ("epsilon", "theta", "kappa", "rho", "sigma", "phi")}
_OPERATORS = {sign: sign for sign in ("+", "-", ",", *RELATIONS, *CONNECTIVES)} | {'"true"': "True", '"false"': "False"}
_FENCES = {
    "(": (")", ""),
    "[": ("]", ""),
    r"\{": (r"\}", ""),
    "|": ("|", "abs"),
    r"\lvert": (r"\rvert", "abs"),
    r"\lfloor": (r"\rfloor", "floor"),
    r"\lceil": (r"\rceil", "ceil"),
}
_BINDERS = (r"\sum", r"\int", r"\lim")
_OTHER_FACTORS = ("{", r"\frac", r"\sqrt", r"\infty", r"\begin{cases}")
_LAST_RESORTS = ('"otherwise"', '"else"', '"otherwise."', '"otherwise,"')
_DIGITS = tuple("0123456789")
_WORD = re.compile("[A-Za-z]{1,40}[0-9]*")
_NUMBER = re.compile(r"[0-9]+(\.[0-9]+)?|\.[0-9]+")
_STRUCTURE = (*_FENCES, *(closer for closer, _ in _FENCES.values()), r"\end{cases}", r"\\", r"\over", *_OTHER_FACTORS)

NAME, NUMBER, BRACKETED, CLOSED, OPEN, PRODUCT, SUM = range(7)  # OPEN: print shows no end, as in sin x


class Part(NamedTuple):
    text: str
    shape: int

    @property
    def tight(self) -> str:
        return self.text if self.shape <= BRACKETED else f"({self.text})"


@dataclass
class _Level:
    """What is known of the innermost bracket, argument or integrand."""

    closers: tuple[str, ...]
    takes_differential: bool = False
    differential: str = ""
    bar_could_open: bool = False  # a bar that was read as closing had a factor after it


class LatexReader:
    r"""
    >>> LatexReader(r"\frac{\sin 2x}{x} \le \sum_{k=1}^n {c}_{1} k", None).read()
    'sin(2*x)/x <= sum(c_1*k, k, 1, n)'
    """

    def __init__(self, latex: str, variables: Collection[str] | None) -> None:
        self._latex, self._signs, self._variables = latex, signs_of(latex), variables
        self._position = self._nesting = 0
        self._level = _Level(())
        self._spellings: dict[str, str] = {}

    def read(self) -> str:
        return self.run("").text if self.next else ""

    @property
    def next(self) -> str:
        return self.sign().text

    def sign(self, ahead: int = 0) -> Sign:
        return self._signs[min(self._position + ahead, len(self._signs) - 1)]

    def take(self) -> str:
        text = self.next
        self._position += bool(text)
        return text

    def accept(self, *texts: str) -> str:
        return self.take() if self.next in texts else ""

    def expect(self, text: str) -> None:
        if not self.accept(text):
            self.unexpected(f"expected {text} here")

    def fail(self, cause: str) -> NoReturn:
        raise error_at(self._latex, self.sign().start, cause)

    def unexpected(self, otherwise: str = "") -> NoReturn:
        text = self.next
        if text.startswith("\\") and text not in (*_STRUCTURE, *_BINDERS, *_LETTERS) and not self._function_name():
            self.fail(f"{text} is not supported" + " here" * (text in (r"\in", r"\to", r"\mathbb", r"\ldots")))
        if text.startswith('"') and len(text) > 1:
            self.fail(f"the word {text} is not supported here")
        self.fail(otherwise or (f"unexpected {text}" if text else "the formula ends too soon"))

    def _ask(self, one: str, other: str) -> NoReturn:
        self.fail(f"this could be `{one[-80:]}` or `{other[-80:]}`; write it so that only one fits")

    def run(self, *closers: str) -> Part:
        """All up to one of these signs, which is left unread."""
        return self._run(_Level(closers))

    def _run(self, level: _Level) -> Part:
        self._nesting = FORMULA_NESTING.check(self._nesting + 1)
        outer, self._level = self._level, level
        parts: list[Part] = []
        while not (level.differential or self._differential_follows()):
            if self.next in level.closers and (self.next != "|" or (parts and parts[-1].text not in _OPERATORS)):
                break
            if self.next == "," and level.closers == ("",):
                self.fail("unexpected ','; give domains apart from the statement, and write decimals with a point")
            parts.append(Part(_OPERATORS[self.take()], SUM) if self.next in _OPERATORS else self._product())
        if not parts and not (level.takes_differential and self._differential_follows()):
            self.unexpected()
        self._level, self._nesting = outer, self._nesting - 1
        return parts[0] if len(parts) == 1 else Part(" ".join(part.text for part in parts), SUM)

    def _closed_by(self, closer: str) -> Part:
        inside = self.run(closer)
        self.expect(closer)
        return inside

    def _factor_follows(self) -> bool:
        if self.next in self._level.closers or self._differential_follows():
            return False
        starts = self.next in (*_FENCES, *_BINDERS, *_OTHER_FACTORS, *_DIGITS)
        return starts or self._letter_follows() or bool(self._function_name())

    def _letter_follows(self, ahead: int = 0) -> bool:
        text = self.sign(ahead).text
        is_word = text in (*CONDITION_WORDS, *_LAST_RESORTS, *_OPERATORS) or text.strip('"').lower() in FUNCTIONS
        return text in _LETTERS or (bool(re.fullmatch(r'[A-Za-z]|"[A-Za-z]+"', text)) and not is_word)

    def _product(self) -> Part:
        first = last = self._factor()
        text, divides, factors = first.text, False, 1
        while (operator := self.accept("*", "/")) or self._factor_follows():
            factors = FORMULA_DEPTH.check(factors + 1)
            sign = self.accept("-", "+") if operator else ""
            if not operator:
                self._require_a_product(last, divides)
            is_call = not operator and last.shape == NAME and self.next == "("  # the parser knows if f(x) is a product
            last, divides = self._factor(), operator == "/"
            if sign:
                last = Part(f"({sign}{last.text})", BRACKETED)
            is_loose = last.shape >= PRODUCT or (last.shape == CLOSED and "/" in last.text)
            text += (operator or "*" * (not is_call)) + (last.tight if is_loose else last.text)
        return first if last is first else Part(text, PRODUCT)

    def _require_a_product(self, last: Part, divides: bool) -> None:
        """That the factor which follows this one multiplies it."""
        if divides:
            self._ask(f"(a/{last.tight})*c", f"a/({last.text}*c)")
        if self.sign().gap == WIDE:
            self.fail(r"this could be a factor or a second formula; write \cdot, or give domains apart")
        if self.next in _DIGITS and last.shape == NUMBER:
            self.fail("two numbers in a row; is an operator missing?")
        if self.next in _DIGITS and last.shape == NAME and not re.match(r"[0-9]+\s*\^", self._ahead()):
            self._ask(f"{last.text}*{self.next}", f"{last.text}_{self.next}")
        if last.shape == NUMBER and re.match(r"\\frac(\{[0-9]+\}|[0-9]){2}", self._ahead()):
            self._ask(f"{last.text}*(a/b)", f"{last.text} + a/b")
        if last.shape == NUMBER and (tens := re.match(r"[eE]([-+]?[0-9]+)", self._latex[self.sign().start :])):
            self._ask(f"{last.text}*10^({tens[1]})", f"{last.text}*e {tens[1]}")
        if self.next == "|" and self._level.bar_could_open:
            self._ask("abs(a)*b*abs(c)", "abs(a*abs(b)*c)")
        self._level.bar_could_open |= self.sign(-1).text == "|" and self.next != "|"

    def _ahead(self) -> str:
        return "".join(sign.text for sign in self._signs[self._position : self._position + 30])

    def _factor(self) -> Part:
        self._nesting = FORMULA_NESTING.check(self._nesting + 1)
        part = self._atom()
        if part.shape > CLOSED and self.next in ("^", "!"):
            self._ask(f"({part.text}){self.next}", f"{part.text}{self.next}")
        if self.accept("!"):
            if self.next == "!":
                self.fail("n!! could be the double factorial, which is not supported, or (n!)!")
            part = Part(f"{part.tight}!", CLOSED)
        if self.accept("^"):
            exponent = self.script()
            name = f"{part.text}_{self._subscript()}" if part.shape == NAME and self.accept("_") else ""
            part = Part(self._declared_as(name), NAME) if name else part
            if part.shape == NAME and self.next == "(" and self._may_be_function(part.text):
                self.fail(rf"unknown function {part.text}; for a product write \cdot")
            part = Part(f"{part.tight}^{exponent.tight}", CLOSED)
        self._nesting -= 1
        return part

    def _may_be_function(self, name: str) -> bool:
        return self._variables is None and name not in CONSTANTS and not FACTOR_NAME.fullmatch(name)

    def _atom(self) -> Part:
        if name := self._function_name():
            return self._function(name)
        if self._letter_follows():
            return self._variable()
        if self.next in (*_DIGITS, "."):
            return self._number()
        if self.next in _FENCES:
            return self._fenced()
        if self.next not in (*_BINDERS, *_OTHER_FACTORS):
            self.unexpected()
        match self.take():
            case "{":
                return self._group()
            case r"\frac":
                return self._fraction()
            case r"\sqrt":
                return self._root()
            case r"\sum":
                return self._sum()
            case r"\int":
                return self._integral()
            case r"\lim":
                return self._limit()
            case r"\infty":
                return Part("oo", BRACKETED)
        return self._cases()

    def _number(self) -> Part:
        digits = _NUMBER.match(self._latex, self.sign().start) or self.unexpected()
        self._position += len(digits[0])
        return Part(digits[0], NUMBER)

    def _argument(self) -> Part:
        """A macro's: a group, or one sign."""
        if self.accept("{"):
            return self._braced()
        if self.next in _DIGITS:
            return Part(self.take(), NUMBER)
        if self._letter_follows():
            return Part(self._declared_as(self._letter()), NAME)
        if self.next not in (r"\frac", r"\sqrt", r"\infty"):
            self.unexpected("put this in braces")
        self._nesting = FORMULA_NESTING.check(self._nesting + 1)
        part = self._atom()
        self._nesting -= 1
        return part

    def script(self) -> Part:
        part = self._argument()
        self._require_whole_number()
        return part

    def _require_whole_number(self) -> None:
        digit = self.sign(-1).text
        if digit in _DIGITS and (more := re.match(r"\.?[0-9]+", self._latex[self.sign(-1).start + 1 :])):
            self._ask(f"{{{digit}{more[0]}}}", f"{{{digit}}} {more[0]}")

    def _braced(self) -> Part:
        inside = self.run("}", r"\over")
        if self.accept(r"\over"):
            inside = Part(f"{inside.tight}/{self.run('}').tight}", CLOSED)
        self.expect("}")
        return inside

    def _group(self) -> Part:
        """Braces do not show in print, so they may not change the meaning."""
        before = self.sign(-2).text if self._position > 1 else ""
        inside = self._braced()
        if inside.shape == NAME and self.accept("_"):
            return Part(self._declared_as(f"{inside.text}_{self._subscript()}"), NAME)
        stands_alone = before in ("", "{", "(", "+", ",", *RELATIONS, *CONNECTIVES)
        if inside.shape == SUM and (not stands_alone or self.next in ("*", "/") or self._factor_follows()):
            self._ask(f"... ({inside.text}) ...", f"... {inside.text} ...")
        return inside

    def _fenced(self) -> Part:
        opener = self.take()
        closer, function = _FENCES[opener]
        inside = self._closed_by(closer)
        if opener == r"\{" or (opener == "[" and inside.shape != SUM and self.next != "^"):
            self._ask(f"({inside.text})", f"{'floor' if opener == '[' else 'frac'}({inside.text})")
        return Part(f"{function}({inside.text})", BRACKETED)

    def _fraction(self) -> Part:
        level = self._level
        if level.takes_differential and not level.differential and self.accept("{"):
            top = self._run(_Level(("}",), takes_differential=True))
            if self._differential_follows():
                level.differential = self._differential()
            self.expect("}")
        else:
            top = self._argument()
        bottom = self.script()
        over = top.text if top.shape in (CLOSED, OPEN) else top.tight if top.text else "1"
        return Part(f"{over}/{bottom.tight}", CLOSED)

    def _root(self) -> Part:
        degree = self._closed_by("]") if self.accept("[") else Part("2", NUMBER)
        inside = self.script()
        if degree.text in ("2", "3"):
            return Part(f"{'sqrt' if degree.text == '2' else 'cbrt'}({inside.text})", BRACKETED)
        if re.fullmatch("[0-9]*[13579]", degree.text):  # an odd root of a negative number is real
            FORMULA_LENGTH.check(2 * len(inside.text))
            return Part(f"(sign({inside.text})*abs({inside.text})^(1/{degree.text}))", BRACKETED)
        return Part(f"{inside.tight}^(1/{degree.tight})", CLOSED)

    def _word(self) -> str:
        """The letters that touch, from here on."""
        word = _WORD.match(self._latex, self.sign().start)
        return word[0] if word and word[0][0] == self.next else ""

    def _variable(self) -> Part:
        word, declared = self._word(), self._variables or ()
        if len(word) > 1 and (word in declared or word in ("pi", "oo")):
            self._take_word(word)
            return Part(self._declared_as(f"{word}_{self._subscript()}") if self.accept("_") else word, NAME)
        if self._variables is None and (hidden := next((f for f in FUNCTIONS if f in word.lower()), "")):
            self._ask(f"\\{hidden}", " ".join(hidden))
        if self.next == '"d"' or (self.next == "d" and "d" not in declared and self._letter_follows(1)):
            self.fail(
                r"this differential belongs to no integral, and derivatives are not supported; a product is d \cdot x"
            )
        name = self._letter()
        return Part(self._declared_as(f"{name}_{self._subscript()}" if self.accept("_") else name), NAME)

    def _take_word(self, word: str) -> None:
        declared = self._variables or ()
        if word[0] in declared and (word[1:] in FUNCTIONS or all(letter in declared for letter in word)):
            self._ask(word, f"{word[0]} {word[1:]}")
        self._position += len(word)

    def _letter(self) -> str:
        spelling = self.next
        name = _LETTERS.get(spelling, spelling.strip('"'))
        is_unknown_word = spelling[0] == '"' and (len(name) > 1 or name == "i") and name not in (self._variables or ())
        if is_unknown_word and not self._latex.startswith(r"\mathit", self.sign().start):
            self.unexpected()
        if name != "pi" and (is_reserved(name) or name in CONSTANTS.keys() - {"e"}):
            self.fail(f"{name} would be read as a constant; give the variable another name")
        if spelling != '"e"' and self._spellings.setdefault(name, spelling) != spelling:
            self.fail(f"{self._spellings[name]} and {spelling} would be read as the same letter; rename one of them")
        self.take()
        return "E" if spelling == '"e"' else name

    def _subscript(self) -> str:
        signs: list[str] = []
        is_braced = self.accept("{")
        while not signs or (is_braced and not self.accept("}")):
            sign = _LETTERS.get(self.next, self.next.strip('"\\') if self.next[1:] in ("max", "min") else self.next)
            if not re.fullmatch(r'[A-Za-z0-9]+|"[A-Za-z0-9]+"|,', sign):
                self.unexpected("a subscript is part of a name, so it holds only letters and digits")
            signs.append(sign.strip('"').replace(",", "_"))
            self.take()
        self._require_whole_number()
        return "".join(signs)

    def _declared_as(self, name: str) -> str:
        """x_{1} is how both x1 and x_1 are printed."""
        ways = (name, name.replace("epsilon", "eps"))
        ways += tuple(re.sub("_(?=[0-9])", "", way, count=1) for way in ways)  # type: ignore[assignment]
        found = [way for way in dict.fromkeys(ways) if way in (self._variables or ())]
        if len(found) > 1:
            self._ask(*found[:2])
        if name == "gamma" and not found:
            return "γ"  # which is never the function
        return found[0] if found else name.replace("γ", "gamma")

    def _function_name(self) -> str:
        text, declared = self.next, self._variables or ()
        if text == r"\Gamma" and "Gamma" not in declared:
            return "Gamma"
        if text == r"\psi" and "psi" not in declared and self._ahead().startswith(r"\psi^{("):
            return "polygamma"
        name = text.strip('"\\').lower() if text[:1] in ('"', "\\") else self._word()
        return name if name in FUNCTIONS and text != r"\frac" and text != r"\sqrt" and text != r"\mod" else ""

    def _function(self, name: str) -> Part:
        if word := self._word():
            self._take_word(word)
        else:
            self.take()
        before, after, power = "", "", ""
        if name == "polygamma":
            self.expect("^")
            before = f"{self.script().text}, "
        while (self.next == "^" and not power) or (self.next == "_" and name == "log" and not after):
            if self.take() == "_":
                after = f", {self.script().text}"
            elif not re.fullmatch("[1-9][0-9]*|[a-z]", power := self.script().text):
                self._ask(f"{name}(x)^({power})", f"the inverse, an iterate or a derivative of {name}")
        if self.next == "_":
            self.fail(f"a subscript on {name} is not supported")
        argument, shape = self._function_argument(name)
        call = f"{name}({before}{argument}{after})"
        return Part(f"{call}^{power}", max(shape, CLOSED)) if power else Part(call, shape)

    def _function_argument(self, name: str) -> tuple[str, int]:
        if self.next in ("(", "[", r"\{"):
            inside = self._closed_by(_FENCES[self.take()][0])
            if name in ("log", "ln") and inside.shape > NUMBER and self.next in ("^", "!"):
                self._ask(f"({name}({inside.text})){self.next}", f"{name}(({inside.text}){self.next})")
            is_multiple = inside.shape == SUM and self._plain_letter_follows() and self.sign().gap < THIN
            if name in ("sin", "cos", "tan", "cot", "sinh", "cosh") and is_multiple:
                self._ask(f"{name}({inside.text})*c", f"{name}(({inside.text})*c)")
            return inside.text, BRACKETED
        if self.next == "{" and self.sign(3).text != "_":
            self.take()
            is_bracketed = self.next == "("
            argument = self._braced()
            if is_bracketed and argument.shape == BRACKETED:
                return argument.text, BRACKETED
        else:
            argument = last = self._factor()
            while last.shape <= NUMBER and self._plain_letter_follows() and self.sign().gap < THIN:
                self._require_a_product(last, divides=False)
                last = self._factor()
                argument = Part(f"{argument.text}*{last.text}", PRODUCT)
        if self._may_continue(argument):
            rest = f"{self.next if self.next == '/' else '*'}c"
            self._ask(f"{name}({argument.text}){rest}", f"{name}({argument.text}{rest})")
        return argument.text, OPEN

    def _plain_letter_follows(self) -> bool:
        is_other = self.next in ("e", '"e"') or self._function_name()
        return self._factor_follows() and self._letter_follows() and not is_other

    def _may_continue(self, argument: Part) -> bool:
        """Whether what follows could belong to an argument without brackets. A function never does."""
        operator = self.accept("*", "/")
        is_apart = bool(self._function_name()) or self.next in _BINDERS
        if operator == "/":
            continues = _LETTERS.get(self.next, self.next) != argument.text or argument.shape != NAME
        else:
            continues = bool(re.fullmatch(r"([0-9.*/]|pi)+", argument.text)) if operator else self._factor_follows()
        self._position -= bool(operator)
        return continues and not is_apart

    def _body(self) -> str:
        """Of a sum or a limit: as far as the next plus, minus or relation."""
        return self.accept("-") + self._product().text

    def _index(self, sign: str, usage: str) -> tuple[str, str]:
        """The subscript {k = 1} or {n \\to \\infty}."""
        if not (self.accept("_") and self.accept("{") and self._letter_follows()):
            self.fail(usage)
        letter = self._variable().text
        if not self.accept(sign):
            self.fail(usage)
        return letter, self._closed_by("}").text

    def _sum(self) -> Part:
        usage = r"a sum is written \sum_{k=a}^{b}"
        last = self.script().text if self.accept("^") else ""
        letter, first = self._index("=", usage)
        last = last or (self.script().text if self.accept("^") else self.fail(usage))
        return Part(f"sum({self._body()}, {letter}, {self._one(first)}, {self._one(last)})", OPEN)

    def _limit(self) -> Part:
        letter, end = self._index(r"\to", r"a limit is written \lim_{n \to \infty}")
        return Part(f"limit({self._body()}, {letter}, {self._one(end)})", OPEN)

    def _one(self, text: str) -> str:
        """A list must not spread over the arguments of a binder."""
        return f"({text})" if " , " in text else text

    def _integral(self) -> Part:
        ends: dict[str, str] = {}
        while self.next not in ends and (mark := self.accept("_", "^")):
            ends[mark] = self._one(self.script().text)
        if len(ends) != 2:
            self.fail(r"an integral needs both ends, as in \int_{a}^{b}")
        level = _Level((*self._level.closers, *RELATIONS), takes_differential=True)
        body = self._one(self._run(level).text)
        letter = level.differential or self._differential()
        if not level.differential and self.next == "(":
            self._ask("integral(...)*(...)", f"an integral against a function d{letter}(...), which is not supported")
        if not body and self._factor_follows():
            self.fail("put the differential after the integrand")
        return Part(f"integral({body or 1}, {letter}, {ends['_']}, {ends['^']})", OPEN)

    def _differential_follows(self) -> bool:
        if not (self._level.takes_differential and self.next in ("d", '"d"') and self._letter_follows(1)):
            return False
        could_be_factor = self.next == "d" and "d" in (self._variables or ())
        is_last = self.sign(2).text in ("", "}", ")", *RELATIONS)
        return not could_be_factor or is_last or (self.sign().gap >= THIN and self.sign(1).gap == TOUCHING)

    def _differential(self) -> str:
        if not (self.accept("d", '"d"') and self._letter_follows()):
            self.fail(r"an integral ends with its differential, such as \,dx")
        name = self._letter()
        return self._declared_as(f"{name}_{self._subscript()}" if self.accept("_") else name)

    def _cases(self) -> Part:
        pieces, ends = [], (",", ".", ";", r"\\", r"\end{cases}")
        while not self.accept(r"\end{cases}"):
            value = self.run("&", ",").text
            self.accept(",")
            self.expect("&")
            self.accept(*CONDITION_WORDS)
            pieces.append(f"({value}, {'True' if self.accept(*_LAST_RESORTS) else self.run(*ends).text})")
            self.accept(",", ".", ";")
            if self.next != r"\end{cases}":
                self.expect(r"\\")
        return Part(f"Piecewise({', '.join(pieces)})", BRACKETED)
