"""The failures that a user is expected to meet, and can do something about."""


class InputError(ValueError):
    """Bad input. The message names the cause and, where it can, the next step. The command line exits with 2."""


class NotReached(ArithmeticError):
    """The digits or the tolerance asked for were out of reach. The command line exits with 3."""
