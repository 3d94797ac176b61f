"""The profile of every user's document: samples for its answers, and state for the collections in its paths."""

from collections.abc import Iterator

from mockapi.answers.answer import Answer
from mockapi.answers.behaviour import Behaviour, Handler
from mockapi.answers.links import with_origin
from mockapi.answers.refusals import can_carry, declared_status, reshape
from mockapi.core.errors import ApiError
from mockapi.core.reply import Reply
from mockapi.core.transaction import Transaction
from mockapi.fixture.model import ErrorShape, Fixture
from mockapi.handlers.call import Call
from mockapi.profiles.generic.dispatch import Dispatch
from mockapi.profiles.generic.inference import infer
from mockapi.profiles.generic.keeper import GenericKeeper
from mockapi.profiles.generic.ledger import Ledgers
from mockapi.spec import Document, FileError, Operation


class Generic(Behaviour):
    def __init__(self, document: Document, fixture: Fixture) -> None:
        super().__init__(document, fixture)
        mistakes: list[str] = []
        models, ledgers = infer(document, fixture.collections or {}, self.answers, mistakes), Ledgers()
        self._dispatch = Dispatch(models, ledgers, self.answers, fixture.stateless)
        self.keeper = keeper = GenericKeeper(fixture, models, ledgers)
        if mistakes := [*mistakes, *keeper.mistakes()]:
            raise FileError("\n".join(dict.fromkeys(mistakes)))

    def handler(self, operation: Operation) -> Handler:
        answers, act = self.answers(operation), self._dispatch.act(operation)

        def alone(call: Call, answer: Answer) -> Reply:
            with Transaction() as transaction:
                reply = act(call, answer)
                transaction.roll_back()
            return reply

        respond = alone if self.fixture.stateless else act
        return lambda call: with_origin(answers.preferred(call) or respond(call, answers.accepted(call)), call)

    def refusal(self, call: Call, error: ApiError, reply: Reply) -> Reply:
        if not self.fixture.errors[error.code].generic:
            return reply
        reply.status = declared_status(call.operation, error.code, reply.status)
        return with_origin(reshape(self.answers(call.operation), reply), call)

    def undeclared(self, operation: Operation, codes: list[str]) -> Iterator[tuple[int, ErrorShape]]:
        """Of the engine's refusals and this profile's own, those that do not take a shape from the document."""
        answers = self.answers(operation)
        codes = [*codes, *(["not_acceptable"] if answers.usual.media_type else []), *self._dispatch.errors(operation)]
        for code in codes:
            shape = self.fixture.errors[code]
            status = declared_status(operation, code, shape.status) if shape.generic else shape.status
            if not (shape.generic and operation.refusal(status) and can_carry(answers.negotiate(status, ""))):
                yield status, shape


BEHAVIOUR = Generic
