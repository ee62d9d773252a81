"""Typed text to a tree, by precedence climbing over an allow-list. No text is ever run as code."""

import difflib
import inspect
import re
from collections.abc import Callable, Collection
from itertools import pairwise
from typing import NoReturn, TypeVar

from verify.errors import InputError
from verify.formula.binders import integral, iterate, limit, real_limit, summation
from verify.formula.functions import Piecewise, read_decimal
from verify.formula.text import (
    CHOICE,
    COMPARISON,
    COMPARISONS,
    CONJUNCTION,
    DISJUNCTION,
    IMPLICATION,
    NEGATION,
    POWER,
    PRODUCT,
    SIGN,
    SUM,
)
from verify.formula.tokens import FACTOR_NAME, GREEK, Token, error_at, is_latex, tokenize
from verify.formula.vocabulary import (
    BINDER_FORMS,
    CONNECTIVE_FUNCTIONS,
    CONSTANTS,
    FUNCTIONS,
    INFINITIES,
    RELATION_FUNCTIONS,
    SPECIAL_FUNCTIONS,
    is_reserved,
)
from verify.kernel.terms.building import And, oo, where
from verify.kernel.terms.rationals import rational_value
from verify.kernel.terms.rewriting import substitute
from verify.kernel.terms.tree import Expr, Node, Statement, apply, connect, fold, number, relation, variable
from verify.limits import FORMULA_DEPTH, FORMULA_NESTING, FORMULA_SIZE

N = TypeVar("N", bound=Node)

_OPERATIONS = {"+": "add", "-": "sub", "*": "mul", "/": "div", "^": "pow"}
_LEVELS = {
    "if": CHOICE,
    "implies": IMPLICATION,
    "or": DISJUNCTION,
    "and": CONJUNCTION,
    **dict.fromkeys(COMPARISONS, COMPARISON),
    "+": SUM,
    "-": SUM,
    "*": PRODUCT,
    "/": PRODUCT,
    "beside": PRODUCT,
    "^": POWER,
}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


def parse(text: str, variables: Collection[str] | None = None) -> Expr:
    """A formula as people type it. Given ``variables``, other names are refused and ``xy`` reads as ``x*y``.

    >>> parse("2x² − |sin πx|")
    2*x^2 - abs(sin(pi*x))
    """
    parser = Parser(text, variables)
    return parser.finish(parser.formula(CHOICE))


def parse_statement(text: str, variables: Collection[str] | None = None) -> Statement:
    """An equation, an inequality, a chain of them, or a combination by and, or, not and implies.

    >>> parse_statement("0 ≤ ln(1 + x) < x")
    0 <= log(1 + x) and log(1 + x) < x
    """
    parser = Parser(text, variables)
    statement = parser.finish(parser.statement(CHOICE))
    parser.require_one_reading(statement)
    return statement


def within_limits(root: N) -> N:
    """The formula, unless it is too large. A function such as frac repeats its argument, so short text can be."""
    FORMULA_DEPTH.check(root.depth)
    FORMULA_SIZE.check(fold(root, lambda _, sizes: 1 + sum(sizes)))
    rational_value(root)  # holds every constant to its limits
    return root


def _translated(latex: str, variables: Collection[str] | None, of_domains: bool) -> str:
    from verify.formula.latex_domains import domain_text
    from verify.formula.latex_reader import LatexReader

    return domain_text(latex) if of_domains else LatexReader(latex, variables).read()


class Parser:
    def __init__(self, text: str, variables: Collection[str] | None = None, *, of_domains: bool = False) -> None:
        self._is_latex = is_latex(text)
        self.text, self._tokens = tokenize(_translated(text, variables, of_domains) if self._is_latex else text)
        self._open_ended: list[Token] = []  # the letters of LaTeX's sums and limits, which show no end
        self._variables = variables
        self._bound: list[str] = []  # the letters of the binders around the place being read
        self._position = self._nesting = 0
        self._in_bars = self._joins_factors = False
        # Known names that could also be several, and the free variables among those.
        self._whole_names: list[tuple[Token, tuple[str, ...], set[str]]] = []
        if self.next.kind == "end":
            raise InputError("the formula is empty")
        calls = (token.text for token, following in pairwise(self._tokens) if self._is_special(token, following))
        if "factorial" in calls or any(token.kind == "!" for token in self._tokens):
            for token in self._tokens:
                if token.kind == "!=" and not token.after_space:
                    self.fail("a!=b could be `a! = b` or `a != b`; add a space", token)

    @property
    def _declared(self) -> tuple[str, ...]:
        return (*(self._variables or ()), *self._bound)

    @property
    def next(self) -> Token:
        return self._tokens[self._position]

    def peek(self, ahead: int) -> Token:
        return self._tokens[min(self._position + ahead, len(self._tokens) - 1)]

    def take(self) -> Token:
        token = self.next
        self._position += token.kind != "end"
        return token

    def accept(self, *kinds: str) -> Token | None:
        return self.take() if self.next.kind in kinds else None

    def expect(self, *kinds: str) -> Token:
        return self.accept(*kinds) or self.fail(f"expected {' or '.join(map(repr, kinds))} here")

    def fail(self, cause: str, at: Token | None = None) -> NoReturn:
        raise error_at(self.text, (at or self.next).start, cause)

    def finish(self, result: N) -> N:
        if self.next.kind == ",":
            self.fail("unexpected ','; decimals are written with a point")
        if self.next.kind != "end":
            self.fail(f"unexpected {self.next.text!r}")
        for letter in self._open_ended:
            if letter.text in result.variables:
                self.fail(f"{letter.text} is also used outside this sum or limit; bracket the term, or rename", letter)
        return within_limits(result)

    def formula(self, level: int) -> Expr:
        start = self.next
        return self._as_formula(self._climb(level), start)

    def statement(self, level: int) -> Statement:
        start = self.next
        return self._as_statement(self._climb(level), start)

    def end(self, level: int) -> Expr:
        """An end of an interval, a sum or an integral, which may be infinite."""
        signed = self.next.kind in ("+", "-")
        if self.peek(signed).text not in INFINITIES:
            return self.formula(level)
        negative = self.take().kind == "-"
        if signed:
            self.take()
        return -oo if negative else oo

    def _as_formula(self, node: Node, at: Token) -> Expr:
        if not isinstance(node, Expr):
            self.fail("expected a formula here, not a comparison; a step is written `1 if x > 0 else 0`", at)
        return node

    def _as_statement(self, node: Node, at: Token) -> Statement:
        if not isinstance(node, Statement):
            self.fail("expected a comparison here, with one of < <= > >= = !=", at)
        return node

    def _climb(self, level: int) -> Node:
        self._nesting = FORMULA_NESTING.check(self._nesting + 1)
        start = self.next
        left = self._operand()
        if self.accept("!"):
            if self.next.kind == "!":
                self.fail("n!! could be the double factorial, which is not supported, or (n!)!")
            left = SPECIAL_FUNCTIONS["factorial"](self._as_formula(left, start))
        while (operator := self._operator(left)) and _LEVELS[operator] >= level:
            if operator != "beside":
                self.take()
            left = self._combine(operator, left, start)
            FORMULA_DEPTH.check(left.depth)
        self._nesting -= 1
        return left

    def _operator(self, left: Node) -> str | None:
        if self.next.kind == "|" and isinstance(left, Statement):
            return "or"
        return "beside" if self._factor_follows() else self.next.kind if self.next.kind in _LEVELS else None

    def _factor_follows(self) -> bool:
        return self.next.kind in ("name", "(") or (self.next.kind == "|" and not self._in_bars)

    def _function_follows(self, ahead: int = 0) -> bool:
        token = self.peek(ahead)
        is_binder = token.text.lower() in BINDER_FORMS and token.text not in self._declared
        is_call = self._is_special(token, self.peek(ahead + 1)) or (is_binder and self.peek(ahead + 1).kind == "(")
        return token.text.lower() in FUNCTIONS or is_call

    def _is_special(self, token: Token, following: Token) -> bool:
        """A small Greek letter is never one: γ(x) is not Γ(x)."""
        is_free = token.text not in self._declared and self.text[token.start : token.start + 1] not in GREEK
        return token.text.lower() in SPECIAL_FUNCTIONS and is_free and following.kind in _CLOSERS

    def _combine(self, operator: str, left: Node, start: Token) -> Node:
        if operator in ("and", "or", "implies"):
            right = self.statement(_LEVELS[operator] + (operator != "implies"))
            return connect(operator, self._as_statement(left, start), right)
        first = self._as_formula(left, start)
        if operator == "if":
            condition = self.statement(IMPLICATION)
            self.expect("else")
            return where(condition, first, self.formula(CHOICE))
        if operator in COMPARISONS:
            return self._chain(first, operator)
        if operator == "beside":
            return first * self.formula(POWER)
        if operator == "^":
            return self._power(first)
        second = self.formula(_LEVELS[operator] + 1)
        is_coefficient = second.op == "number" and self.next.after_space
        if operator == "/" and self._factor_follows() and not is_coefficient:
            self.fail("a/bc could be (a/b)*c or a/(b*c); add brackets or a *")
        return apply(_OPERATIONS[operator], first, second)

    def _power(self, base: Expr) -> Expr:
        bracketed = self.next.kind in _CLOSERS
        exponent = self.formula(SIGN)
        if self.peek(-1).kind == "!":
            self.fail("a^b! could be (a^b)! or a^(b!); add brackets", self.peek(-1))
        ends_there = base.variables and not exponent.variables and self._function_follows()  # x^2sin(x)
        if not (bracketed or ends_there or self.next.after_space) and self.next.kind == "name":
            self.fail("a^bc could be (a^b)*c or a^(b*c); add brackets or a *")
        return base**exponent

    def _chain(self, first: Expr, operator: str) -> Statement:
        terms, operators = [first, self.formula(SUM)], [operator]
        while token := self.accept(*COMPARISONS):
            operators.append(token.kind)
            terms.append(self.formula(SUM))
        return And(*(relation(COMPARISONS[op], *pair) for op, pair in zip(operators, pairwise(terms), strict=True)))

    def _operand(self) -> Node:
        token = self.take()
        match token.kind:
            case "number":
                if self.next.kind == "number":
                    self.fail("two numbers in a row; is an operator missing?")
                return self._number(token)
            case "name":
                return self._name(token)
            case "-":
                return -self.formula(SIGN)
            case "+":
                return self.formula(SIGN)
            case "not":
                return ~self.statement(NEGATION)
            case "|":
                return abs(self._as_formula(self._enclosed("|")[0], token))
            case "(" | "[" | "{":
                return self._enclosed(_CLOSERS[token.kind])[0]
        self.fail("the formula ends too soon" if token.kind == "end" else f"unexpected {token.text!r}", token)

    def _number(self, token: Token) -> Expr:
        if notation := re.fullmatch(r"(.*)([eE])([+-]?)([0-9]+)", token.text):
            digits, letter, sign, exponent = notation.groups()
            if letter in self._declared or (sign == "+" and len(exponent) == 1):
                other = f"{digits}*{letter} {sign or '*'} {exponent}"
                self.fail(f"{token.text} could be {digits}*10^({sign}{exponent}) or {other}; write one of them", token)
        return number(read_decimal(token.text))

    def _enclosed(self, closer: str, *, several: bool = False) -> list[Node]:
        outer, self._in_bars = self._in_bars, closer == "|"
        parts = [self._climb(CHOICE)]
        while several and self.accept(","):
            parts.append(self._climb(CHOICE))
        self.expect(closer)
        self._in_bars = outer
        return parts

    def _name(self, token: Token) -> Node:
        name = token.text
        if self._bound and name not in self._bound:
            self._require_no_bound_letter(token)
        if name in self._declared:
            return variable(name)
        if name.lower() in (*BINDER_FORMS, "product") and self.next.kind == "(":
            return self._binder(token)
        if name in CONSTANTS or name.lower() in FUNCTIONS:
            ways = (names for names in self._readings(token) if len(names) > 1)
            self._whole_names += [(token, names, {*names} - {"pi", *FUNCTIONS, *self._bound}) for names in ways]
        if name in CONSTANTS:
            return CONSTANTS[name]
        if name in INFINITIES:
            self.fail(f"{oo} is not a real number; it can only be an end of an interval, a sum or an integral", token)
        if name == "Piecewise":
            return self._piecewise()
        if name in RELATION_FUNCTIONS or name in CONNECTIVE_FUNCTIONS:
            return self._call(token, (RELATION_FUNCTIONS | CONNECTIVE_FUNCTIONS)[name])
        if name.lower() in FUNCTIONS:
            return self._function(token)
        if self._is_special(token, self.next):
            return self._call(token, SPECIAL_FUNCTIONS[name.lower()])
        if self._split_name(token):
            return self._operand()
        if self.next.kind == "(" and not (self._variables is None and FACTOR_NAME.fullmatch(name)):
            typed = self.text[token.start] if self.text[token.start] in GREEK else name
            names = sorted(known for known in (*FUNCTIONS, *SPECIAL_FUNCTIONS, *BINDER_FORMS) if known.isascii())
            nearest = difflib.get_close_matches(name.lower(), names, n=1)
            hint = f"did you mean {nearest[0]}?" if nearest else f"the functions are {', '.join(names)}"
            self.fail(f"unknown function {typed}; {hint}", token)
        if self._variables is not None:
            known = ", ".join(self._variables)
            self.fail(f"the variable {name} has no domain" + (f"; the variables here are {known}" * bool(known)), token)
        return variable(name)

    def _binder(self, token: Token) -> Expr:
        kind = token.text.lower()
        if kind == "product":
            self.fail(
                "product(term, k, a, b) is not supported; for positive terms write exp(sum(log(term), k, a, b))", token
            )
        usage = f"write {BINDER_FORMS[kind]}"
        self.expect("(")
        letter = self._letter_ahead() or self.fail(usage, token)
        if is_reserved(letter.text):
            self.fail(f"{letter.text} is a constant or a function; choose another letter", letter)
        outer, self._in_bars = self._in_bars, False
        self._bound.append(letter.text)
        body = within_limits(self.formula(CHOICE))
        self._bound.pop()
        self.expect(",")
        self.expect("name")
        ends = []
        while self.accept(","):
            ends.append(self.end(CHOICE))
        self.expect(")")
        self._in_bars = outer
        if self._is_latex and kind != "integral":
            self._open_ended.append(letter)
        match kind, ends:
            case "sum", [first, last] if first is not oo and last is not -oo:
                return summation(body, letter.text, first, last)
            case "integral", [lower, upper]:
                return integral(body, letter.text, lower, upper)
            case "iterate", [start, times]:
                return iterate(lambda y: substitute(body, {letter.text: y}), start, times)
            case "limit", [end] if end is oo:
                is_real = self._is_latex and letter.text.lower() not in ("i", "j", "k", "l", "m", "n")
                return (real_limit if is_real else limit)(body, letter.text)
        self.fail(
            usage + {"limit": "; only limits at oo are supported", "sum": ", from a up to b"}.get(kind, ""), token
        )

    def _letter_ahead(self) -> Token | None:
        """A binder's second argument, which has to be known before its first is read."""
        depth = 0
        for place in range(self._position, len(self._tokens) - 2):
            kind = self._tokens[place].kind
            depth += (kind in _CLOSERS) - (kind in _CLOSERS.values())
            if depth < 0:
                break
            if kind == "," and not depth:
                letter, following = self._tokens[place + 1 : place + 3]
                return letter if (letter.kind, following.kind) == ("name", ",") else None
        return None

    def _require_no_bound_letter(self, token: Token) -> None:
        """Read as one variable, a_k or kx would stay the same as k runs."""
        name = token.text
        indices = name.split("_")[1:]
        subscripts = {*indices, *"".join(index for index in indices if index not in ("max", "min", *GREEK.values()))}
        for letter in self._bound:
            if letter in subscripts:
                self.fail(f"{name} would not change with {letter}: sequences are not supported", token)
            rest = name.removeprefix(letter) if name.startswith(letter) else name.removesuffix(letter)
            is_product = rest != name and rest.isalpha() and (len(rest) == 1 or is_reserved(rest))
            is_word = name.lower() in FUNCTIONS or name in (*CONSTANTS, *INFINITIES, *GREEK.values())
            if self._variables is None and is_product and not is_word:
                self.fail(f"{name} could be one variable or hold the letter {letter}; add a * or rename", token)

    def _readings(self, token: Token) -> list[tuple[str, ...]]:
        """The ways to read a name such as xy, pix or sinx as known names side by side."""
        if self._is_latex or self._variables is None or not self._declared or len(token.text) > 12:
            return []
        known = dict.fromkeys([*self._declared, "pi", *FUNCTIONS])

        def cut(text: str) -> list[tuple[str, ...]]:
            starts = (name for name in known if text.startswith(name))
            return [(name, *rest) for name in starts for rest in cut(text[len(name) :])] if text else [()]

        is_call = self.next.kind == "("
        has_argument = is_call or self.next.kind in ("name", "number", "^", "|", "-", "[", "{")
        return [way for way in cut(token.text) if (has_argument if way[-1] in FUNCTIONS else not is_call)]

    def _split_name(self, token: Token) -> bool:
        """Take the one reading of a name, and step back to its first part."""
        readings = self._readings(token)
        if len(readings) > 1:
            self._ask(token, *readings[:2])
        if not readings:
            return False
        names = readings[0]
        self._joins_factors |= any(name in FUNCTIONS for name in names[1:])
        self._position -= 1
        pieces = [Token("name", name, token.start, False) for name in names]
        self._tokens[self._position : self._position + 1] = pieces
        return True

    def _ask(self, token: Token, one: tuple[str, ...], other: tuple[str, ...]) -> NoReturn:
        self.fail(f"{token.text} could be `{' '.join(one)}` or `{' '.join(other)}`; add a * or rename", token)

    def require_one_reading(self, statement: Statement) -> None:
        """With a variable a, asin(x) is the arcsine, unless a has no other use or the text also has bsin(x)."""
        for token, names, free in self._whole_names:
            if self._joins_factors or not statement.variables.issuperset(free):
                self._ask(token, (token.text,), names)

    def _function(self, token: Token) -> Expr:
        function = FUNCTIONS[token.text.lower()]
        exponent = None
        if self.accept("^"):
            exponent = self._as_formula(self._operand(), token)
            if exponent.op != "number" or exponent.payload < 1:
                self.fail(f"put this power after the argument, as in {token.text}(x)^p, or name the inverse", token)
        value = self._call(token, function)
        return self._as_formula(value, token) if exponent is None else apply("pow", value, exponent)  # type: ignore[arg-type]

    def _call(self, token: Token, function: Callable[..., Node]) -> Node:
        opener = self.accept(*_CLOSERS)
        arguments = self._enclosed(_CLOSERS[opener.kind], several=True) if opener else [self._bare_argument(token)]
        convert = self._as_statement if token.text in CONNECTIVE_FUNCTIONS else self._as_formula
        try:
            inspect.signature(function).bind(*arguments)
        except TypeError:
            self.fail(f"{token.text} does not take {len(arguments)} argument{'s' * (len(arguments) > 1)}", token)
        return function(*(convert(argument, token) for argument in arguments))

    def _bare_argument(self, function: Token) -> Expr:
        """As in print: sin 2x cos x is sin(2x) cos(x), and the root sign covers one factor."""
        argument, is_root = self.formula(SIGN), function.text in ("sqrt", "cbrt")
        while self.next.kind == "name" and not self._function_follows():
            if is_root:
                self.fail("how far does the root reach? Add brackets")
            argument *= self.formula(POWER)
        if not is_root and self._may_continue(argument):
            self.fail(f"how far does the argument of {function.text} reach? To show it, add brackets")
        return argument

    def _may_continue(self, argument: Expr) -> bool:
        """Whether what follows could belong to it, as in sin 1/x, sin 2*x and sin x(1 - x), but not sin x/x."""
        if not argument.variables:
            return self.next.kind in ("*", "/") or self._factor_follows()
        divisor = self.peek(1).text
        return self.next.kind == "(" or (
            self.next.kind == "/" and divisor not in argument.variables and not self._function_follows(1)
        )

    def _piecewise(self) -> Expr:
        self.expect("(")
        pieces = []
        while opener := self.accept("("):
            parts = self._enclosed(")", several=True)
            if len(parts) != 2:
                self.fail("a piece is written (formula, condition)", opener)
            pieces.append((self._as_formula(parts[0], opener), self._as_statement(parts[1], opener)))
            if not self.accept(","):
                break
        self.expect(")" if pieces else "(")
        return Piecewise(*pieces)
