"""What uses what: one box a result, in rows by depth of dependence."""

from dataclasses import dataclass
from functools import cache

from verify.report.outline import Chapter, Section

BOX_WIDTH, BOX_HEIGHT = 118, 28
_COLUMN, _ROW = 138, 66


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
    arrows: tuple[tuple[Box, Box, bool], ...]  # True where the result is only assumed
    width: float
    height: float


def dependency_graph(chapter: Chapter) -> Graph | None:
    sections = {section.result: section for section in chapter.sections}
    order = list(sections)
    assumed = {(given, it.result): True for it in chapter.sections for given in it.assumed if given in sections}
    edges = assumed | {
        (used.result, section.result): False
        for section in chapter.sections
        for result in section.claims
        for used in result.claim.uses
        if used.paper is chapter.paper and used.result != section.result
    }
    if not edges:
        return None

    def earlier(result: str) -> list[str]:
        # Two results can use parts of each other, so only edges in the paper's order set the rows.
        return [a for a, b in edges if b == result and order.index(a) < order.index(b)]

    @cache
    def depth(result: str) -> int:
        return max((depth(step) + 1 for step in earlier(result)), default=0)

    @cache
    def sources(result: str) -> frozenset[str]:
        return frozenset(earlier(result)).union(*map(sources, earlier(result)))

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
    direct = (edge for edge in edges if not any(edge[0] in sources(step) for step, end in edges if end == edge[1]))
    arrows = tuple((boxes[a], boxes[b], edges[a, b]) for a, b in direct)
    return Graph(tuple(boxes.values()), arrows, width, _ROW * (len(rows) - 1) + 2 * BOX_HEIGHT)
