"""Text with $math$ and `code`, as HTML or Markdown. Whatever else the text holds stays text."""

import re
from collections.abc import Callable
from html import unescape
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

_SPAN = re.compile(r"(?<!\\)\$(?P<math>[^$]+?)(?<!\\)\$|``?(?P<code>[^`]+)``?")
_ACTIVE_ATTRIBUTES = ("href", "style", "class", "id", "xmlns")
_NOT_OPERATORS = ("∞", "…", "/")  # TeX sets no space around these
_MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]<>|$#&~]")


def mathml(latex: str, display: str = "inline") -> Markup:
    try:
        root = convert_to_element(latex, display=display)
    except Exception:  # the converter has no common base for its errors; unreadable LaTeX is shown as typed
        return Markup("<code>{}</code>").format(latex)
    for element in root.iter():
        element.text = element.text and unescape(element.text)  # its own serialiser would unescape markup too
        for name in _ACTIVE_ATTRIBUTES:
            element.attrib.pop(name, None)
        if element.tag == "mo" and element.text in _NOT_OPERATORS:
            element.tag = "mi"
        if element.tag == "mo" and element.text in tuple("()[]{}|‖") and "fence" not in element.attrib:
            element.set("stretchy", "false")
    return Markup(tostring(root, encoding="unicode"))


def _converted(text: str, words: Callable[[str], str], math: Callable[[str], str], code: Callable[[str], str]) -> str:
    parts, position = [], 0
    text = " ".join(text.split())
    for span in _SPAN.finditer(text):
        parts.append(words(text[position : span.start()].replace(r"\$", "$")))
        parts.append(math(span["math"]) if span["math"] else code(span["code"]))
        position = span.end()
    return "".join([*parts, words(text[position:].replace(r"\$", "$"))])


def html(text: str) -> Markup:
    """
    >>> print(html("<b> and `x < 1`"))
    &lt;b&gt; and <code>x &lt; 1</code>
    """
    return Markup(_converted(text, escape, mathml, Markup("<code>{}</code>").format))


def markdown(text: str) -> str:
    r"""
    >>> print(markdown("a_1 is $a_1$ here"))
    a\_1 is $`a_1`$ here
    """
    return _converted(text, markdown_words, lambda latex: f"$`{markdown_math(latex)}`$", markdown_code)


def markdown_words(text: str) -> str:
    return _MARKDOWN_SIGNS.sub(r"\\\g<0>", re.sub(r"\s+", " ", str(text)))


def markdown_code(text: str) -> str:
    return "`" + " ".join(text.replace("`", "'").replace("|", "∣").split()) + "`"


def markdown_math(latex: str) -> str:
    """A bar would end a table's cell, and git hosts refuse the macro operatorname."""
    safe = latex.replace(r"\|", r"\Vert ").replace("|", r"\vert ").replace(r"\operatorname", r"\mathrm")
    return " ".join(safe.replace("`", "").split())
