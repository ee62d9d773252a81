"""The report's files: one offline HTML page, and Markdown with its figures."""

from base64 import b64encode
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from verify.claims.results import Results
from verify.report import graph, markup, outline
from verify.verdict import Verdict


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("verify.report"),
        autoescape=select_autoescape(),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        html=markup.html,
        mathml=markup.mathml,
        markdown=markup.markdown,
        words=markup.markdown_words,
        code=markup.markdown_code,
        math=markup.markdown_math,
        anchor=outline.anchor,
        summary=outline.summary,
        facts=outline.facts,
        relatives=outline.relatives,
        rerun=outline.rerun_command,
        form=lambda exhibit: type(exhibit).__name__,
    )
    environment.globals.update(
        Verdict=Verdict, KINDS=outline.KINDS, STEPS_MEANING=outline.STEPS_MEANING, graph=graph, figure_file=_figure_file
    )
    return environment


def _figure_file(id: str, index: int) -> str:
    return f"figures/{outline.anchor(id)}-{index}.svg"


def pages(results: Results) -> dict[str, str]:
    """Each file's contents, by its path in the report's folder."""
    font = b64encode(files("verify.report").joinpath("templates/math.woff2").read_bytes()).decode()
    context = {"outline": outline.Outline(results), "results": results, "font": font}
    figures = {
        _figure_file(result.entry.id, index): drawing
        for result in results.exhibits
        for index, (_, drawing) in enumerate(result.exhibits, 1)
        if drawing
    }
    return figures | {name: _templates().get_template(name).render(context) for name in ("report.md", "index.html")}
