"""The documents that describe this server."""

from typing import Any

from mockapi.control.asked import Asked, Slow
from mockapi.control.contract import control_document
from mockapi.control.served import served_document
from mockapi.control.summary import summary
from mockapi.fixture.editor import fixture_json_schema


def get_document(asked: Asked) -> Slow:
    servers = [{"url": asked.origin + asked.engine.profile.document.base_path}]

    def pointing_here() -> Any:
        document = asked.once(served_document) | {"servers": servers}
        provider = asked.engine.profile.fixture.provider
        return provider.leading_here(document, asked.origin) if provider else document

    return Slow(pointing_here)


def get_control_document(asked: Asked) -> Any:
    return asked.once(control_document).published() | {"servers": [{"url": asked.origin}]}


def get_fixture_schema(asked: Asked) -> Any:
    return fixture_json_schema()


def get_profile(asked: Asked) -> Any:
    return asked.once(summary)
