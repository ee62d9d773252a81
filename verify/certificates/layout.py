"""Where a report keeps what `verify replay` reads."""

import re

RESULTS_FORMAT, RESULTS_VERSION = "verify-results", 1
ID = re.compile(r"\w[\w.-]*(/\w[\w.-]*)*")
FOLDER = "certificates"


def path_of(id: str) -> str:
    """Within the report's folder."""
    return f"{FOLDER}/{id}.json"
