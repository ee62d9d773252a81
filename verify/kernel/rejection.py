"""How the kernel says no."""


class Rejected(Exception):
    """A step does not follow, so the certificate proves nothing."""


def require(condition: bool, complaint: str) -> None:
    if not condition:
        raise Rejected(complaint)
