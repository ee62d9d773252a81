"""Certificates that release 0.1.0 wrote still replay."""

import json
from pathlib import Path

import pytest

from verify.replaying.single import replayed

STORED = [json.loads(line) for line in Path(__file__).with_name("version_1.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("certificate", STORED, ids=lambda certificate: certificate["statement"][:50])
def test_a_stored_certificate_replays(certificate):
    outcome = replayed(certificate)
    assert outcome.verdict.value == certificate["verdict"], outcome.reason
