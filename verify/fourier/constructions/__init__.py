"""The paper's networks, and the errors that follow from how they are built."""
