"""What the endpoints share: who the client is, which scopes it gets, and the making of tokens."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from mockapi.core.errors import ApiError
from mockapi.core.time import SECOND, microseconds
from mockapi.engine.oauth.form import Form
from mockapi.fixture.model import Grant, OAuth
from mockapi.fixture.provider import Endpoint, Provider
from mockapi.sandbox.keyring import keyring
from mockapi.sandbox.registry import Sandboxes
from mockapi.sandbox.sandbox import Sandbox
from mockapi.sandbox.tokens import MINTED, Session, Token, foreign_token, new_secret, spell

IDENTITY_SCOPES = ("openid", "profile", "email", "offline_access")
Scopes = tuple[str, ...] | None


class Issuer(Struct):
    """For one call. The descriptions of its errors keep to RFC 6749's alphabet, so they repeat nothing unchecked."""

    provider: Provider
    endpoint: Endpoint
    form: Form
    sandboxes: Sandboxes
    sandbox: Sandbox
    now: int
    origin: str
    lenient: bool
    """The server accepts any credential."""
    facts: dict[str, Any] = {}
    """For the journal."""

    @property
    def settings(self) -> OAuth:
        return self.sandbox.fixture.oauth

    @property
    def grants(self) -> tuple[str, ...]:
        return self.settings.grants or tuple(self.provider.grants)

    def known(self, name: str) -> Token | None:
        """The token of this sandbox that a parameter holds."""
        sandbox, token = self.sandboxes.find(self.form.get(name, "")) or (None, None)
        return token if sandbox is self.sandbox else None

    def own(self, name: str, code: str) -> Token | None:
        """The sandbox's own token in a parameter. Any other token of ours there, or a dead one, refuses the call."""
        value, token = self.form.get(name, ""), self.known(name)
        if token is None and not (MINTED.search(value) or self.sandboxes.find(value)):
            return None
        if token is None or token.kind != "api":
            raise ApiError(code, f"The {name} is not the token of this sandbox.")
        if (state := token.state(self.now)) != "valid":
            raise ApiError(code, f"The {name} is a token that is {state}.")
        return token

    def client(self) -> Token | None:
        """The sandbox's token, as the client's secret or as a public client's id."""
        token = self.own("client_secret", "invalid_client") or self.own("client_id", "invalid_client")
        if token and self.form.get("client_secret", token.value) != token.value and not self.lenient:
            raise ApiError("invalid_client", "The client_secret is wrong. It is the token of the sandbox.")
        return token

    def stranger(self, code: str, *names: str) -> Token:
        """No credential was ours. Where any is accepted, the first of these is an account of its own."""
        value = next((self.form[name] for name in names if name in self.form), None)
        if value is None or not self.lenient:
            raise ApiError(code, f"Give the token of a sandbox as the {' or the '.join(names)}.")
        return foreign_token(value)

    def scopes(self, holder: Token | None) -> Scopes:
        """Those asked for, which the holder must have. Asking for none is asking for all of those."""
        asked = tuple(dict.fromkeys(self.form.get("scope", "").split()))
        auth, declared = self.sandbox.fixture.auth, self.provider.scopes
        for scope in asked:
            shown = scope[:100] if scope.isascii() and scope.isprintable() and not {'"', "\\"} & set(scope) else "?"
            if scope in IDENTITY_SCOPES and not (holder and holder.label):
                continue
            if declared and scope not in (*declared, *auth.scopes, *IDENTITY_SCOPES):
                hint = " Separate scopes with spaces." if "," in scope else ""
                raise ApiError("invalid_scope", f"The document declares no scope {shown}.{hint}")
            if holder and not holder.allows(scope, auth):
                raise ApiError("invalid_scope", f"The scope {shown} is more than was granted.")
        return asked or (holder.grant.scopes if holder else None)

    def session(self, user: str | None, **asked: str) -> Session:
        return Session(self.form.get("client_id"), self.secret_name(), user, self.now, asked)

    def secret_name(self) -> str | None:
        """Stands for the client's secret, which may be a real one."""
        return foreign_token(secret).name if (secret := self.form.get("client_secret")) else None

    def issue(self, kind: str, parent: Token | None, session: Session, scopes: Scopes, life: int | None) -> Token:
        """It keeps its parent's cap and addresses."""
        ends = None if life is None else self.now + life
        grant = replace(parent.grant if parent else Grant(), scopes=scopes, expires_at=ends)
        secret = new_secret(self.sandbox.tag)
        value = spell(self.sandbox.fixture.auth, secret, grant) if kind == "access" else f"{kind}_{secret}"
        token = Token(parent.name if parent else kind, value, grant, kind=kind, parent=parent, session=session)
        self.facts.setdefault("issued", []).append(keyring(self.sandbox).add(token, self.now).label)
        return token

    def access(self, parent: Token, session: Session, scopes: Scopes) -> dict[str, Any]:
        if not self.sandbox.plan.api:
            raise ApiError("unauthorized_client", "The plan does not include API access.")
        own = self.sandbox.setup.token_lifetime
        life = self.settings.expires_in if own is None else microseconds(own)
        value = self.issue("access", parent, session, scopes, life).value
        granted = " ".join(self.provider.scopes if scopes is None else scopes)
        self.facts |= {"expires_in": life / SECOND, "scope": granted}
        members = {"access_token": value, "token_type": "Bearer", "expires_in": life // SECOND}
        return members | ({"scope": granted} if granted else {})
