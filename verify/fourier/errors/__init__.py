"""The true error of any network against a target."""
