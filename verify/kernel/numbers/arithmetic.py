"""What an arithmetic has to provide for a tree to be evaluated in it."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from fractions import Fraction
from typing import Any, Generic, TypeVar

T = TypeVar("T")

ORDERINGS: dict[str, Callable[[Any, Any], Any]] = {
    op: getattr(operator, op) for op in ("lt", "le", "gt", "ge", "eq", "ne")
}
NEGATIONS = {"lt": "ge", "le": "gt", "gt": "le", "ge": "lt", "eq": "ne", "ne": "eq"}
RING: dict[str, Callable[..., Any]] = {op: getattr(operator, op) for op in ("add", "sub", "mul", "neg")}


class Undefined(ArithmeticError):
    """Part of the formula is certainly not a real number, for every value that was passed in."""


class Unresolved(ArithmeticError):
    """This arithmetic cannot tell. More precision or a narrower input may."""


class Arithmetic(ABC, Generic[T]):
    """Numbers of type T. Truth is True, False, or None where the arithmetic cannot tell."""

    @abstractmethod
    def number(self, value: Fraction) -> T: ...

    @abstractmethod
    def operation(self, op: str) -> Callable[..., T]:
        """The function for one of the tree's operations; ``pi`` and ``e`` take no arguments."""

    @abstractmethod
    def compare(self, op: str, left: T, right: T) -> Any: ...

    @abstractmethod
    def whole(self, value: T) -> int:
        """The value as a count, for a sum or an iteration."""

    def scope(self) -> AbstractContextManager[Any]:
        """Whatever has to be set while an evaluation runs."""
        return nullcontext()

    def accept(self, value: Any) -> T:
        """A caller's value that is neither a formula nor an exact rational."""
        return value

    def finish(self, value: T) -> T:
        return value

    def enclosed(self, lower: Fraction, upper: Fraction) -> T:
        if lower != upper:
            raise Unresolved("a measured constant has no exact value")
        return self.number(lower)

    def choose(self, holds: Any, then: Callable[[], T], otherwise: Callable[[], T]) -> T:
        if holds is None:
            return self.either(tentatively(then), tentatively(otherwise))
        return then() if holds else otherwise()

    def either(self, one: T, other: T) -> T:
        raise Unresolved("cannot tell which piece applies")

    def negate(self, holds: Any) -> Any:
        return None if holds is None else not holds

    def both(self, first: Any, second: Callable[[], Any]) -> Any:
        if first is None:
            return False if tentatively(second) is False else None
        return first and second()

    def integrate(self, integrand: Callable[[T], T], lower: T, upper: T) -> T:
        raise Unresolved("an integral needs an argument, or verify.measure")


def tentatively(part: Callable[[], T]) -> T:
    """Evaluate a part that may not apply, so that its being undefined settles nothing."""
    try:
        return part()
    except Undefined as failure:
        raise Unresolved(f"possibly {failure}") from failure
