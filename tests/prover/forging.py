"""Handing the kernel steps that were not found for the statement at hand."""

from dataclasses import replace

from verify.certificates.writing import Writer, certificate_of
from verify.kernel.certificate import Terms
from verify.kernel.rules.steps import RULES, Steps
from verify.kernel.theorem import check
from verify.replaying.version_1 import option_from_text


def proves(step, statement, domains):
    """Raises `Rejected` unless the steps prove this statement. An argument is relabelled to be about it."""
    if "reason" in step.options:
        step = replace(step, options={**step.options, "reason": replace(step.options["reason"], statement=statement)})
    return check(certificate_of(statement, domains, step))


def tables_of(writer):
    return Steps(writer.steps, Terms({"terms": writer.terms, "measurements": writer.measurements}))


def follow(goal, step):
    """Raises unless the steps settle the goal."""
    writer = Writer()
    writer.add(step)
    return tables_of(writer).check(goal)


def remaining(goal, rule, **options):
    """What one rule leaves. Formulas among the options are text, and are read as those of a certificate are."""
    writer = Writer()
    written = {key: writer.written(option_from_text(key, value)) for key, value in options.items()}
    steps = tables_of(writer)
    return RULES[rule][1](goal, **{key: steps.option(key, value, goal, 0) for key, value in written.items()})
