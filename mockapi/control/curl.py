"""A curl line that works, for the start-up banner and the dashboard."""

from functools import cached_property
from shlex import join
from urllib.parse import quote

from mockapi.engine.credentials import word_of
from mockapi.engine.engine import Engine
from mockapi.fixture.model import DEFAULT
from mockapi.sandbox.sandbox import Sandbox
from mockapi.spec import Operation, Request, example_request


class Curl:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    @cached_property
    def _sample(self) -> tuple[Operation, Request] | None:
        """The fixture's `read`, or else the simplest metered call that the main token may make."""
        engine = self._engine
        sandbox = engine.sandboxes.default

        def difficulty(operation: Operation) -> tuple[bool, ...]:
            route = engine.routes[operation]
            forbidden = not all(sandbox.token.allows(it, sandbox.fixture.auth) for it in route.subject.scopes)
            gated = operation.id in sandbox.plan.without
            return forbidden or gated, operation.method != "GET", "{" in operation.path, route.anonymous

        operations = engine.profile.document.operations.values()
        chosen = engine.profile.document.operations.get((sandbox.fixture.check or {}).get("read", ""))
        simplest = chosen or min(operations, key=difficulty, default=None)
        return (simplest, example_request(simplest)) if simplest else None

    def line(self, origin: str, sandbox: Sandbox) -> str:
        if self._sample is None:
            return join(["curl", "-i", f"{origin}/_mock/sandboxes/{DEFAULT}"])
        operation, request = self._sample
        document, token = self._engine.profile.document, sandbox.token.value
        query, words = [request.query] if request.query else [], ["curl", "-i"]
        way = next((it for it in operation.security if it), None)
        for scheme in [document.schemes[name] for name in way] if way else [None]:
            word = word_of(scheme) if scheme else "Bearer"
            if scheme is None or word not in (None, "Basic"):
                words += (
                    ["--digest", "-u", f"{token}:"] if word == "Digest" else ["-H", f"Authorization: {word} {token}"]
                )
            elif scheme.kind == "query":
                query.append(f"{quote(scheme.name)}={quote(token)}")
            else:
                spellings = {"basic": ["-u", f"{token}:"], "cookie": ["-b", f"{scheme.name}={token}"]}
                words += spellings.get(scheme.kind, ["-H", f"{scheme.name}: {token}"])
        words += [word for name, value in request.headers.items() for word in ("-H", f"{name}: {value}")]
        words += [] if request.method == "GET" else ["-X", request.method]
        words += ["--data-binary", request.body.decode(errors="replace")] if request.body else []
        return join([*words, origin + request.path + ("?" + "&".join(query) if query else "")])
