from verify.cli.options import Json, Selectors
from verify.cli.output import print_json


def command(selectors: Selectors = None, json: Json = False) -> None:
    """List claims without checking them."""
    from verify.report.outline import places, summary
    from verify.report.running import claims_of
    from verify.report.terminal import print_claims

    claims = claims_of(*selectors or [])
    if json:
        rows = [{"id": it.id, "kind": it.kind, "covers": places(it), "description": summary(it)} for it in claims]
        print_json({"claims": rows})
    else:
        print_claims(claims)
