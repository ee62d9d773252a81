"""Rules that add to what is known: deduction, induction, integrals and limits."""
