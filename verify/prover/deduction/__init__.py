"""The search for the proofs that an argument needs: cases, and inequalities that add up to a contradiction."""
