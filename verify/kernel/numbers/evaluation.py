"""One tree, evaluated in any arithmetic."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial
from typing import Any, NoReturn, TypeVar

from verify.errors import InputError
from verify.kernel.numbers.arithmetic import Arithmetic, Undefined, Unresolved
from verify.kernel.terms.building import And
from verify.kernel.terms.records import ARITHMETIC, EVERYWHERE, record_of
from verify.kernel.terms.rewriting import opened
from verify.kernel.terms.sorts import BINDERS, CONNECTIVES, RELATIONS
from verify.kernel.terms.tree import Expr, Node, Statement, postorder, require_node
from verify.limits import REPETITIONS

T = TypeVar("T")
Values = Mapping[str, Any]
Program = Callable[[Values], Any]

_SELF_DIRECTED = frozenset(("if", "named", *BINDERS, *CONNECTIVES))  # these decide which arguments to evaluate


def evaluate(formula: Expr, arithmetic: Arithmetic[T], values: Values | None = None) -> T:
    """The formula's value. ``values`` holds integers, fractions, constant formulas, or the arithmetic's own numbers.

    >>> from verify import Balls, Doubles
    >>> from verify.formula import parse
    >>> float(evaluate(parse("x^2 + 1/4"), Doubles(), {"x": 3}))
    9.25
    >>> evaluate(parse("x/x"), Balls(64), {"x": 0})
    Traceback (most recent call last):
    verify.kernel.numbers.arithmetic.Undefined: division by zero
    """
    return evaluator(formula, arithmetic)(values or {})


def truth(statement: Statement, arithmetic: Arithmetic[Any], values: Values | None = None) -> Any:
    """Whether the statement holds. Raises ``Unresolved`` where the arithmetic cannot tell."""
    holds = evaluator(statement, arithmetic)(values or {})
    if holds is None:
        raise Unresolved("the two sides cannot be told apart")
    return holds


def evaluator(root: Node, arithmetic: Arithmetic[Any]) -> Program:
    """A function of the values, for evaluating one tree many times. A statement gives True, False or None."""
    if not isinstance(arithmetic, Arithmetic):
        raise InputError(f"{arithmetic!r} is not an arithmetic; give one such as Balls(64) or Doubles()")
    program = _compile(require_node(root), arithmetic, {})

    def lift(value: Any) -> Any:
        if isinstance(value, Expr):
            return _missing(value.variables) if value.variables else _compile(value, arithmetic, {})({})
        return arithmetic.number(Fraction(value)) if isinstance(value, int | Fraction) else arithmetic.accept(value)

    def run(values: Values) -> Any:
        if not root.variables <= values.keys():
            _missing(root.variables - values.keys())
        with arithmetic.scope():
            result = program({name: lift(values[name]) for name in root.variables})
            return arithmetic.finish(result) if isinstance(root, Expr) else result

    return run


def domain_test(op: str, arithmetic: Arithmetic[Any]) -> Callable[..., Any]:
    """Whether the arithmetic's own numbers are in an operation's domain."""
    record = record_of(op)
    names = [placeholder.payload for placeholder in record.placeholders]
    program = _compile(And(*record.domain.conditions(*record.placeholders)), arithmetic, {})
    return lambda *args: program(dict(zip(names, args, strict=True)))


def guarded(op: str, arithmetic: Arithmetic[T], function: Callable[..., T]) -> Callable[..., T]:
    """The function, behind a check of the operation's domain. Quotients and powers, for speed, check their own."""
    domain = record_of(op).domain
    if domain is EVERYWHERE or op in ARITHMETIC:
        return function
    is_inside = domain_test(op, arithmetic)

    def checked(*args: T) -> T:
        if (inside := is_inside(*args)) is not True:
            raise Undefined(domain.fault) if inside is False else Unresolved(f"possibly {domain.fault}")
        return function(*args)

    return checked


def unknown(what: str, *_: Any) -> NoReturn:
    raise Unresolved(f"{what} is not known")


def _missing(names: frozenset[str]) -> None:
    raise InputError(f"no value for {', '.join(sorted(names))}")


def _compile(root: Node, arithmetic: Arithmetic[Any], compiled: dict[Node, Program]) -> Program:
    """Straight-line code over slots. Slot 0 holds the values; constants are computed on the first call and kept."""
    if root in compiled:  # pieces within pieces may share it exponentially often
        return compiled[root]
    slots: dict[Node, int] = {}
    fixed: list[tuple[int, Callable[..., Any], list[int]]] = []
    varying: list[tuple[int, Callable[..., Any], list[int]]] = []
    for node in postorder(root, lambda node: () if node.op in _SELF_DIRECTED else node.args):
        slots[node] = len(slots) + 1
        reads_values = node.op in _SELF_DIRECTED or node.op == "variable"
        sources = [0] if reads_values else [slots[arg] for arg in node.args]
        (varying if node.variables else fixed).append((slots[node], _step(node, arithmetic, compiled), sources))
    constants: list[Any] = []

    def run(values: Values) -> Any:
        if not constants:
            constants[:] = execute(fixed, [{}] * (len(slots) + 1))
        memory = constants.copy()
        memory[0] = values
        return execute(varying, memory)[-1]

    def execute(steps: list[tuple[int, Callable[..., Any], list[int]]], memory: list[Any]) -> list[Any]:
        for slot, function, sources in steps:
            if len(sources) == 2:
                memory[slot] = function(memory[sources[0]], memory[sources[1]])
            else:
                memory[slot] = function(memory[sources[0]]) if sources else function()
        return memory

    compiled[root] = run
    return run


def _step(node: Node, arithmetic: Arithmetic[Any], compiled: dict[Node, Program]) -> Callable[..., Any]:
    if node.op in RELATIONS:
        return partial(arithmetic.compare, node.op)
    match node.op:
        case "variable":
            return lambda values: values[node.payload]
        case "number":
            return partial(arithmetic.number, node.payload)
        case "enclosed":
            return partial(arithmetic.enclosed, *node.payload.bounds)
        case "named":
            return _compile(node.args[0], arithmetic, compiled)
        case "infinity" | "limit":
            return partial(_out_of_reach, node)
    if node.op not in _SELF_DIRECTED:
        return arithmetic.operation(node.op)
    if node.op in BINDERS:
        name, body = opened(node)
        return partial(
            _bind, node.op, name, arithmetic, [_compile(n, arithmetic, compiled) for n in (body, *node.args[1:])]
        )
    parts = [_compile(arg, arithmetic, compiled) for arg in node.args]
    if node.op == "if":
        return lambda values: arithmetic.choose(parts[0](values), *(partial(part, values) for part in parts[1:]))
    return partial(_connect, node.op, arithmetic, parts)


def _out_of_reach(node: Node, *_: Any) -> None:
    raise Unresolved(f"{node} cannot be evaluated in finitely many steps")


def _connect(op: str, arithmetic: Arithmetic[Any], parts: list[Program], values: Values) -> Any:
    """Each connective is a conjunction, by De Morgan."""

    def conjunct(index: int) -> Any:
        holds = parts[index](values)
        return arithmetic.negate(holds) if op == "or" or (op == "implies" and index == 1) else holds

    result = True
    for index in range(len(parts)):
        result = arithmetic.both(result, partial(conjunct, index))
    return result if op == "and" else arithmetic.negate(result)


def _bind(op: str, name: str, arithmetic: Arithmetic[Any], parts: list[Program], values: Values) -> Any:
    def body(value: Any) -> Any:
        return parts[0]({**values, name: value})

    first, second = parts[1](values), parts[2](values)
    if op == "integral":
        return arithmetic.integrate(body, first, second)
    last = arithmetic.whole(second)
    steps = range(last) if op == "iterate" else range(arithmetic.whole(first), last + 1)
    if steps.stop - steps.start > REPETITIONS.most or (op == "iterate" and last < 0):
        raise Unresolved(f"{REPETITIONS.what} is not between 0 and {REPETITIONS.most:,}")
    result = first if op == "iterate" else arithmetic.number(Fraction(0))
    add = arithmetic.operation("add")
    for index in steps:
        result = body(result) if op == "iterate" else add(result, body(arithmetic.number(Fraction(index))))
    return result
