"""Which of a document's answers cannot be made to fit it."""

from mockapi.answers.answers import Answer, Answers
from mockapi.answers.events import problem
from mockapi.spec import Document
from mockapi.spec.keywords import SCHEMAS
from mockapi.spec.media import is_json
from mockapi.spec.repair import solved


def unfit(document: Document) -> list[str]:
    """A warning for each schema whose sample breaks it, naming the first answer that has it."""
    found: dict[int | str, str | None] = {}
    for operation in document.operations.values():
        for answer in Answers(operation).every():
            schema = answer.streamer.events.schema if answer.is_stream else answer.schema
            name = schema.get("$ref", "") if type(schema) is dict and len(schema) == 1 else ""
            if (key := name or id(schema)) not in found:
                found[key] = None
                if why := _problem(answer):
                    is_empty = solved(answer.schemas, schema, "response") is None
                    what = f"the schema {name.removeprefix(SCHEMAS)}" if name else "the schema"
                    verdict = "nothing can fit" if is_empty else "no sample was found that fits"
                    advice = "Its rules contradict each other." if is_empty else "Give it an example."
                    found[key] = f"{operation}: {verdict} {what} of its {answer.status}. {why} {advice}"
    return list(filter(None, found.values()))


def _problem(answer: Answer) -> str | None:
    if answer.is_stream:
        return answer.streamer.problem(answer.streamer.usual(0))
    if is_json(answer.media_type or "") or type(answer.value(0)) is not str:
        return problem(answer.schemas, answer.schema, answer.value(0), is_sample=True)
    return None
