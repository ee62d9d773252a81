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
    arrows: tuple[tuple[Box, Box], ...]
    width: float
    height: float


def dependency_graph(chapter: Chapter) -> Graph | None:
    sections = {section.result: section for section in chapter.sections}
    order = list(sections)
    edges = dict.fromkeys(
        (used.result, section.result)
        for section in chapter.sections
        for result in section.claims
        for used in result.claim.uses
        if used.paper is chapter.paper and used.result != section.result
    )
    if not edges:
        return None

    @cache
    def depth(result: str) -> int:
        # Two results can use parts of each other, so only edges in the paper's order set the rows.
        return max((depth(a) + 1 for a, b in edges if b == result and order.index(a) < order.index(b)), default=0)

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
    arrows = tuple((boxes[a], boxes[b]) for a, b in edges)
    return Graph(tuple(boxes.values()), arrows, width, _ROW * (len(rows) - 1) + 2 * BOX_HEIGHT)
