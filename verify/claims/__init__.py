"""Stating claims, checking them, and running a whole paper."""
