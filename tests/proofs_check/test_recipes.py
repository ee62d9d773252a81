"""Every measured constant of a rigorous claim can be measured again."""

import subprocess
import sys
from pathlib import Path


def confirmations():
    """The first instance of each claim. `enclosed` is watched from before the catalogue imports it."""
    import verify
    from verify.formula import postorder
    from verify.measure.recipes import confirms

    enclosed, bounds = verify.enclosed, {}

    def watched(latex, enclosure):
        constant = enclosed(latex, enclosure)
        bounds[constant] = enclosure
        return constant

    verify.enclosed = verify.formula.enclosed = watched
    for claim in verify.claims_of():
        if isinstance(claim, verify.Claim) and not claim.plan.samples_behind:
            for instance in claim.plan.instances(thorough=False)[:1]:
                for node in postorder(claim.stated(instance, {})[0]):
                    if node.op == "enclosed":
                        found = bounds[node]
                        yield claim.id, found.recipe != "" and confirms(found.recipe, found.lower, found.upper)


def test_every_measured_constant_has_a_recipe_that_confirms_it():
    lines = subprocess.check_output([sys.executable, Path(__file__)], text=True).splitlines()
    assert len(lines) > 200
    assert [line for line in lines if not line.endswith("True")] == []


if __name__ == "__main__":
    for line in confirmations():
        print(*line)
