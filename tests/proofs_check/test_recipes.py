"""Every measured constant of a rigorous claim can be measured again."""

import verify
from verify.formula import postorder
from verify.measure.recipes import confirms


def test_the_constants_of_each_claims_first_instance_have_recipes_that_confirm_them():
    rigorous = [it for it in verify.claims_of() if isinstance(it, verify.Claim) and not it.plan.samples_behind]
    constants = [
        (claim.id, node.payload)
        for claim in rigorous
        for instance in claim.plan.instances(thorough=False)[:1]
        for node in postorder(claim.stated(instance, {})[0])
        if node.op == "enclosed"
    ]
    assert len(constants) > 200
    assert [(id, it.latex) for id, it in constants if not (it.recipe and confirms(it.recipe, *it.bounds))] == []
