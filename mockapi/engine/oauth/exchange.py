"""A call to an OAuth endpoint. It passes through the engine as any other does, but RFC 6749 says what is valid."""

from collections.abc import Callable
from typing import Any

from msgspec import json

from mockapi.core.absent import ABSENT
from mockapi.core.errors import ApiError
from mockapi.core.reply import Reply
from mockapi.engine.exchange import Exchange
from mockapi.engine.oauth import consent, grants, openid
from mockapi.engine.oauth.form import SECRETS, Form
from mockapi.engine.oauth.issuer import Issuer
from mockapi.fixture.provider import Endpoint
from mockapi.sandbox.registry import Sandboxes
from mockapi.spec import Operation

ROLES: dict[str, Callable[[Issuer], Any]] = {
    "Token": grants.token,
    "Revoke": grants.revoke,
    "Authorize": consent.authorize,
    "Device": consent.device,
    "Discovery": openid.discovery,
    "Keys": openid.keys,
    "UserInfo": openid.user_info,
}


class OAuthExchange(Exchange):
    _issuer: Issuer = ABSENT

    def meet(self, endpoint: Endpoint, form: Form, sandboxes: Sandboxes, *, lenient: bool) -> None:
        provider = self.profile.fixture.provider
        assert provider
        issuer = self._issuer = Issuer(
            provider, endpoint, form, sandboxes, self.sandbox, self.now, self.origin, lenient
        )
        issuer.facts["endpoint"] = endpoint.role.lower()
        issuer.facts |= {"grant": form["grant_type"][:100]} if "grant_type" in form else {}
        self.note("oauth", issuer.facts)
        self.credentials = [((), form[name]) for name in SECRETS if name in form]
        known = next(filter(None, map(issuer.known, (*SECRETS, "client_id"))), None)
        self.presented = self.token = known.parent if known and known.label else known

    def inputs(self) -> tuple[dict[str, Any], Any]:
        """Faults and stubs match on the parameters, which are the body of a POST."""
        form = self._issuer.form
        plain = {name: value for name, value in form.items() if name != "bearer"}
        self.params, self.body = ({}, plain) if self.request.method == "POST" else (plain, None)
        self.bad_input = form.problem and ApiError(form.problem.code, form.problem.detail)
        return self.params, self.body

    def serve(self) -> Reply:
        issuer = self._issuer
        result = ROLES[issuer.endpoint.role](issuer)
        if issuer.endpoint.role == "Token" and issuer.endpoint.listed:
            result = self._as_declared(issuer.endpoint.listed, result)
        reply = Reply(b"", 200, None) if result is None else result if isinstance(result, Reply) else Reply.json(result)
        reply.headers |= {"Cache-Control": "no-store", "Pragma": "no-cache"}
        return reply

    def _as_declared(self, operation: Operation, members: dict[str, Any]) -> dict[str, Any]:
        """With whatever else the document requires of the answer, and its own spelling of `token_type`."""
        answer = self.profile.behaviour.answers(operation).usual
        if type(sample := answer.value(0)) is not dict:
            return members
        required = {name for form in answer.schemas.forms(answer.schema) for name in form.get("required", ())}
        if str(sample.get("token_type")).lower() == "bearer":
            members["token_type"] = sample["token_type"]
        return members | {name: it for name, it in sample.items() if name in required and name not in members}

    def refusal(self, reply: Reply) -> Reply:
        """The authorisation endpoint tells the client by redirecting to it, once it knows where that is."""
        issuer = self._issuer
        if issuer.endpoint.role != "Authorize" or reply.status != 400 or not consent.destination(issuer):
            return reply
        if not reply.body.startswith(b"{"):
            return reply
        sent = consent.redirect(issuer, json.decode(reply.body))
        sent.headers |= reply.headers
        return sent
