"""Statements that are false for a reason known without the kernel, and as nearly true as they can be made.

`python -m tests.prover.falsehoods COUNT [FIRST_SEED]` runs many. For every five it adds a true one, not to be refuted.
"""
