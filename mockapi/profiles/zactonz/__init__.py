"""The Zactonz profile's handlers. Its limits, costs, headers and errors are all in `fixtures/zactonz.yaml`.

They imitate the contract and not the product: nothing is fetched, converted, rendered or decoded.
"""

from collections.abc import Callable
from typing import Any

from mockapi.answers.behaviour import Behaviour, Handler
from mockapi.core.errors import ApiError
from mockapi.handlers.call import Call
from mockapi.handlers.keeper import Keeper
from mockapi.limits.headers import figure
from mockapi.profiles.zactonz import codes, domains, files, mail, pages, pictures
from mockapi.profiles.zactonz.answers import Fields, bad_input, ok
from mockapi.sandbox.sandbox import Sandbox
from mockapi.spec import Operation, Request, Violation, form_fields

KEY_IN_FORM = ("/translator/", "/mverifier/")


def get_me(call: Call, fields: Fields) -> Any:
    readings = {it.limit.name: it for it in call.backstage.readings or () if it.allow is not None}

    def figures(limit: str, *extra: str) -> dict[str, int | None]:
        return {name: figure(name, readings.get(limit), call.now, {}) for name in ("limit", "remaining", *extra)}

    products = call.token.grant.scopes if call.token else None
    return ok(
        key={"product": products[0] if products else None, "state": "active"},
        plan={"slug": call.plan.name},
        rate=figures("per_minute", "reset"),
        quota={"day": figures("units_per_day"), "month": figures("units_per_month")},
    )


HANDLERS: dict[str, Callable[[Call, Fields], Any]] = {
    "getMe": get_me,
    "dns": domains.dns,
    "ssl": domains.ssl,
    "whois": domains.whois,
    "emailDomain": mail.email_domain,
    "verifyMail": mail.verify_mail,
    "encodeQr": codes.encode_qr,
    "decodeQr": codes.decode_qr,
    "decodeQrPost": codes.decode_qr,
    "barcode": codes.barcode,
    "unfurl": pages.unfurl,
    "markdown": pages.markdown,
    "markdownPost": pages.markdown,
    "translate": pages.translate,
    "driveLink": pages.drive_link,
    "convertImage": pictures.convert_image,
    "screenshotUrl": pictures.screenshot,
    "screenshotHtml": pictures.screenshot,
    "ogImage": pictures.og_image,
}


class NoLists(Keeper):
    def populate(self, sandbox: Sandbox) -> None:
        if sandbox.setup.stock:
            raise ApiError("invalid_request", "This API has no list to stock.")


class Zactonz(Behaviour):
    keeper = NoLists()

    def handler(self, operation: Operation) -> Handler:
        """Handlers get the query and the form as one mapping, with the defaults that the document gives."""
        handle = files.download if "files" in operation.tags else HANDLERS[operation.id]
        defaults = {
            name: schema["default"]
            for form in operation.raw.get("requestBody", {}).get("content", {}).values()
            for name, schema in form["schema"]["properties"].items()
            if "default" in schema
        }
        return lambda call: handle(call, defaults | call.params | (call.body or {}))

    def find_caller(self, request: Request) -> str | None:
        return form_fields(request).get("key") if request.path in KEY_IN_FORM else files.sandbox_tag(request)

    def reject(self, call: Call, violations: list[Violation]) -> ApiError:
        return bad_input(call, "; ".join(map(_reason, violations)))


def _reason(violation: Violation) -> str:
    if not violation.field:
        return "Missing input"
    if violation.keyword in ("required", "minLength"):
        return f"Missing {violation.field}"
    return f"Invalid {violation.field}" + ("" if violation.keyword == "pattern" else f": {violation.message}")


BEHAVIOUR = Zactonz
