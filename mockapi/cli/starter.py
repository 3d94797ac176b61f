"""The starter fixture that `mockapi init` writes."""

import re
from functools import cache
from pathlib import Path

import msgspec

from mockapi.answers.answers import Answers
from mockapi.core import bundled
from mockapi.core.wording import printable
from mockapi.profiles.generic.inference import infer, kept
from mockapi.profiles.generic.ledger import Ledgers
from mockapi.profiles.generic.report import inferred
from mockapi.spec import load_document

TEMPLATE = """\
# A mockapi fixture for {title}. Serve it with `mockapi serve FILE`, and check it with `mockapi validate FILE`.
version: 1
spec: {spec}  # relative to this file

# The rate-limit headers and refusals: {dialects}.
dialect: x-ratelimit

plans:
  free:
    limits:
      burst: {{allow: 60, per: minute}}
      monthly: {{allow: 1000, per: calendar-month, counts: successes, error: quota_exceeded}}
{gates}  pro:
    limits:
      burst: {{allow: 600, per: minute}}

# The token picks the sandbox. Once a sandbox has one, credentials that the mock did not issue are refused.
sandboxes:
  default: {{plan: free, token: test-token}}
  spent: {{plan: free, token: spent-token, remaining: {{monthly: 0}}}}
"""


def starter(path: Path) -> str:
    """Each line that is commented out works as it stands."""
    document = load_document(path)
    resources, ledgers = list(kept(infer(document, {}, cache(Answers), [])).values()), Ledgers()
    operations = [_quoted(name) for name in document.operations]
    gates = [
        f"# caps: {{{_quoted(it.name)}: 3}}  # a fourth is 403 package_limit"
        for it in resources
        if "create" in it.roles
    ][:1]
    gates += [f"# without: [{name}]  # this operation is 403 package_limit" for name in operations[-1:]]
    text = TEMPLATE.format(
        title=" ".join(filter(str.isprintable, document.title.split())),
        spec=_quoted(path.as_posix()),
        dialects=", ".join(bundled.dialects()),
        gates="".join(f"    {line}\n" for line in gates),
    )
    if resources:
        text += "\n# These collections were found in the paths. Each keeps what is written to it, sandbox by sandbox.\n"
        text += "# collections:\n"
        text += "".join(f"#   {_quoted(it.name)}: {{state: true}}  # {it.any_operation.path}\n" for it in resources)
        text += "\n# What was inferred. Keys under `collections` correct any of it.\n"
        text += "".join(f"# | {printable(line)}\n" for line in inferred([ledgers[it] for it in resources]))
        text += "\n# Starting records: a list of them, or a count of samples.\n"
        text += f"# records:\n#   {_quoted(resources[0].name)}: 5\n"
    if operations:
        text += "\n# Fixed answers: a status, an example or a body.\n"
        text += f"# answers:\n#   {operations[0]}: {{status: 503, body: {{}}}}\n"
    return text


def _quoted(text: str) -> str:
    return text if re.fullmatch(r"[A-Za-z_/][\w./-]*", text) else msgspec.json.encode(text).decode()
