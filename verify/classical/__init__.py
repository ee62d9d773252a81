"""Classical cures for the Gibbs phenomenon, one method a file, to set beside the networks."""
