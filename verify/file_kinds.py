"""Telling the files that this program writes from each other and from everyone else's, by their contents alone."""

import json
import re

# A JSON file's kind is its "format". The others are known by a pattern that their start matches.
_SIGNATURES = {
    "HTML report": rb'\s*<!doctype html>.{0,2000}<title>Verification report.*?font-family: "Report Math"',
    "Markdown report": rb'\s*# Verification report\r?\n(?=.*\n## Verdicts\r?\n)(?=.*\n### <a id=")',
    "study table": rb"m,W,L,p,error,lower,upper,depth_term,target\r?\n",
    "comparison table": rb"method,budget,parameters,error,lower,upper,interior_error,detail,target\r?\n",
    "SVG plot": rb'<svg role="img" stroke-linejoin="round" xmlns',
    # RGBA at 160 dots an inch, with no note of the software that drew it
    "PNG plot": rb"\x89PNG.{8}IHDR.{8}\x08\x06.{11}pHYs\0\0\x18\x9b\0\0\x18\x9b.{9}IDAT",
    "ONNX model": rb"\x08.\x12\x15fourier-resnet-verify",
}
_FIRST_KEY = re.compile(rb'\s*\{\s*"format"\s*:\s*"([\w-]+)"')


def kind_of(contents: bytes) -> str | None:
    """None if the contents are of no known kind.

    >>> kind_of(b'{"version": 1, "format": "relu-network"}'), kind_of(b"x,y")
    ('relu-network', None)
    """
    if named := _FIRST_KEY.match(contents):  # which a file that was cut short still has
        return named[1].decode()
    for kind, signature in _SIGNATURES.items():
        if re.match(signature, contents, re.DOTALL):
            return kind
    try:
        return str(json.loads(contents)["format"])
    except (ValueError, TypeError, KeyError, RecursionError):
        return None
