"""A schemathesis hook: its two checks of validation, for every request that carries the value that was meant.

They judge by that value, and not by the bytes. In a form or XML, `photoUrls=a` and `<tags></tags>` are each sent once
as a valid array and once as a value of the wrong type, and `[{"id": 1}]` is sent as `tags=id`. No server can pass both.
"""

from pathlib import Path

import schemathesis
from schemathesis.specs.openapi.checks import negative_data_rejection, positive_data_acceptance


def is_carried(case):
    if case.media_type not in ("application/xml", "application/x-www-form-urlencoded"):
        return True
    if type(case.body) is not dict or "photoUrls" in case.body:  # which is an array, whatever was meant
        return False
    return all(type(each) in (str, int, float, bool) for each in case.body.values())


@schemathesis.check
def carried_data_is_judged_rightly(ctx, response, case):
    if is_carried(case):
        with Path("judged").open("a") as judged:
            print(case.media_type, file=judged)
        negative_data_rejection(ctx, response, case)
        positive_data_acceptance(ctx, response, case)
