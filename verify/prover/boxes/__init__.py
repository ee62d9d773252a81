"""The search for proofs and witnesses. Nothing here is trusted: the checker replays all that it finds."""
