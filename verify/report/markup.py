"""Text with $math$ and `code`, as HTML or Markdown. Whatever else the text holds stays text."""

import re
from collections.abc import Callable
from html import unescape
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

_SPAN = re.compile(r"(?<!\\)\$(?P<math>[^$]+?)(?<!\\)\$|``?(?P<code>[^`]+)``?")
_PUNCTUATED = re.compile(r"<math(?:(?!</math>).)*</math>[.,;:)]")
_ACTIVE_ATTRIBUTES = ("href", "style", "class", "id", "xmlns")
_NOT_OPERATORS = ("∞", "…", "/")  # TeX sets no space around these
_BRACKETS, _CLOSING, _SIGNS = set("()[]{}|‖⌊⌋⌈⌉"), set(")]}|‖⌋⌉!"), set("−+±∓")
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
    for element in root.iter():
        for before, child in zip([None, *element], element, strict=False):
            _space_like_tex(before, child, in_row=element.tag in ("mrow", "mtd"))
    return Markup(tostring(root, encoding="unicode"))


def _space_like_tex(before: Element | None, element: Element, *, in_row: bool) -> None:
    """The converter gives flat rows, in which a browser takes each bracket, name and sign for a binary operator."""
    text, previous = element.text or "", "" if before is None else before.text or ""
    if element.tag == "mo" and (text in _NOT_OPERATORS or (text.isalpha() and text != "lim")):
        element.tag = "mi"
    elif element.tag == "mo" and text in _BRACKETS:
        element.attrib.update(lspace="0", rspace="0", stretchy=element.get("fence", "false"))
    elif text in _SIGNS and before is not None and before.tag in ("mo", "mspace") and previous not in _CLOSING:
        element.set("form", "prefix")
    is_name = element.tag == "mi" and len(text) > 1
    if is_name and in_row and before is not None and (before.tag not in ("mo", "mspace") or previous == ")"):
        element.set("class", "spaced")
    if in_row and before is not None and before.tag == "mi" and len(previous) > 1 and element.tag not in ("mo", "mrow"):
        element.set("class", "spaced")
    if text.startswith("′"):
        element.set("class", "prime")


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
    converted = _converted(text, escape, mathml, Markup("<code>{}</code>").format)
    return Markup(_PUNCTUATED.sub(r'<span class="unbroken">\g<0></span>', converted))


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
