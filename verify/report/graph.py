"""What uses what: one box a result, in rows by depth of dependence."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cache

from verify.report.outline import Chapter, Section, invoked

BOX_WIDTH, BOX_HEIGHT = 118, 28
_COLUMN, _ROW = 138, 66


class Link(IntEnum):
    """How one result rests on another, from the loosest tie to the only one that is checked."""

    ASSUMED = 0
    CAPPED = 1
    DEDUCED = 2


@dataclass(frozen=True)
class Box:
    section: Section
    x: float
    y: float

    @property
    def label(self) -> str:
        return self.section.result.replace("-", " ").capitalize()[:18]


@dataclass(frozen=True)
class Graph:
    boxes: tuple[Box, ...]
    arrows: tuple[tuple[Box, Box, Link], ...]
    width: float
    height: float


def _links(chapter: Chapter) -> dict[tuple[str, str], Link]:
    """The firmest tie from each result to each that rests on it."""
    present = {section.result for section in chapter.sections}
    links = {(given, it.result): Link.ASSUMED for it in chapter.sections for given in it.assumed if given in present}
    for result in chapter.claims:
        for used in result.claim.uses:
            if used.paper is chapter.paper and used.result != result.claim.result:
                edge, link = (
                    (used.result, result.claim.result),
                    Link.DEDUCED if used in invoked(result) else Link.CAPPED,
                )
                links[edge] = max(link, links.get(edge, link))
    return links


def dependency_graph(chapter: Chapter) -> Graph | None:
    sections = {section.result: section for section in chapter.sections}
    order, edges = list(sections), _links(chapter)
    if not edges:
        return None

    def earlier(result: str) -> list[str]:
        # Two results can use parts of each other, so only edges in the paper's order set the rows.
        return [a for a, b in edges if b == result and order.index(a) < order.index(b)]

    @cache
    def depth(result: str) -> int:
        return max((depth(step) + 1 for step in earlier(result)), default=0)

    @cache
    def sources(result: str, least: Link) -> frozenset[str]:
        steps = [step for step in earlier(result) if edges[step, result] >= least]
        return frozenset(steps).union(*(sources(step, least) for step in steps))

    def is_implied(start: str, end: str) -> bool:
        """By a longer path with no looser tie."""
        link = edges[start, end]
        return any(start in sources(step, link) for step in earlier(end) if edges[step, end] >= link)

    linked = [result for result in order if any(result in edge for edge in edges)]
    rows = [[result for result in linked if depth(result) == row] for row in range(max(map(depth, linked)) + 1)]
    width = _COLUMN * max(map(len, rows))
    boxes: dict[str, Box] = {}

    def pull(result: str) -> float:
        above = [boxes[a].x for a, b in edges if b == result and a in boxes]
        return sum(above) / len(above) if above else 0

    for level, row in enumerate(rows):
        for column, result in enumerate(sorted(row, key=pull)):
            boxes[result] = Box(sections[result], width * (column + 0.5) / len(row), _ROW * level + BOX_HEIGHT)
    arrows = tuple((boxes[a], boxes[b], link) for (a, b), link in edges.items() if not is_implied(a, b))
    return Graph(tuple(boxes.values()), arrows, width, _ROW * (len(rows) - 1) + 2 * BOX_HEIGHT)
