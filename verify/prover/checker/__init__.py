"""The checker: the only source of "proved" and "refuted". It does no search and imports none."""
