"""Formulas and statements as sorted trees: binders, substitution, domains and where each is defined."""
