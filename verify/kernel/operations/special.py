"""The special functions. A declared variable shadows any of their names."""

from verify.kernel.terms.records import Operation

RECORDS: tuple[Operation, ...] = ()
