"""The network as a value: its weights, its values and its file."""
