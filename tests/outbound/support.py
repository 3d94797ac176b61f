import json
from pathlib import Path

from tests.outbound.listener import eventually
from tests.support import InProcess, write

SHOP = Path(__file__).with_name("shop.yaml")
LIBRARY = SHOP.with_name("library.yaml")


def served(folder, spec=SHOP, options=None, **keys):
    return InProcess(write(folder, "mock.json", {"spec": str(spec), **keys}), **options or {})


def control(api, method, what, body=None, status=None):
    """A control call as it is on the wire."""
    answer = api.http.open(f"/_mock/sandboxes/{api.sandbox.id}/{what}", method=method, json=body)
    assert answer.status_code == status if status else answer.status_code < 300, answer.text
    return json.loads(answer.data or "null")


def subscribe(api, url, **members):
    return control(api, "POST", "webhooks", {"url": url, **members}, 201)


def fire(api, event="order.created", **members):
    return control(api, "POST", "events", {"event": event, **members}, 201)


def deliveries(api):
    return control(api, "GET", "deliveries")["deliveries"]


def attempts(api, count, place=0):
    """One delivery's, once that many have ended."""
    return eventually(lambda: len(found := deliveries(api)[place]["attempts"]) >= count and found)


def settled(api):
    return eventually(lambda: all(it["state"] != "pending" for it in deliveries(api))) and deliveries(api)
