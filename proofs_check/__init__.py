"""The two sources, one module a result, written on the public API of `verify` alone."""
