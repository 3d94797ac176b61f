"""The vendors' own verifiers judge what is sent."""

import hmac
import json

import pytest
import stripe
from standardwebhooks import Webhook, WebhookVerificationError

from mockapi.outbound import signing
from mockapi.outbound.events import Event
from tests.outbound.support import SHOP, control, fire, served, subscribe
from tests.support import START, in_process

TAMPERS = ["signature", "timestamp", "body"]


def test_standardwebhooks_accepts_what_the_receiver_and_the_test_are_given(listener):
    api = in_process(SHOP).api(now=None)
    secret = subscribe(api, listener.url)["secret"]
    event = fire(api, data={"data": {"item": "théière"}})
    [heard] = listener.heard()
    assert Webhook(secret).verify(heard.body, heard.headers)["data"]["item"] == "théière"
    assert Webhook(secret).verify(event["body"], event["headers"]) == heard.json
    assert heard.headers["content-type"] == "application/json"


def test_with_no_subscriber_the_answer_says_which_secret_verifies_it():
    api = in_process(SHOP).api(now=None)
    event = fire(api)
    assert Webhook(event["secret"]).verify(event["body"], event["headers"])["type"] == "order.created"
    own = "whsec_bXkgb3duIHNlY3JldA=="
    event = fire(api, secret=own)
    assert Webhook(own).verify(event["body"], event["headers"])


@pytest.mark.parametrize("tamper", TAMPERS)
def test_standardwebhooks_refuses_each_tamper(listener, tamper):
    api = in_process(SHOP).api(now=None)
    verifier = Webhook(subscribe(api, listener.url)["secret"])
    event, [heard] = fire(api, tamper=tamper), listener.heard()
    for body, headers in [(event["body"], event["headers"]), (heard.body, heard.headers)]:
        with pytest.raises(WebhookVerificationError, match="too old" if tamper == "timestamp" else "No matching"):
            verifier.verify(body, headers)
        assert json.loads(body)


def test_each_subscriber_has_a_secret_of_its_own(listener, other):
    api = in_process(SHOP).api(now=None)
    first, second = (Webhook(subscribe(api, it.url)["secret"]) for it in (listener, other))
    fire(api)
    [heard] = other.heard()
    assert second.verify(heard.body, heard.headers)
    with pytest.raises(WebhookVerificationError):
        first.verify(heard.body, heard.headers)


def test_stripe_accepts_a_delivery_and_refuses_each_tamper(tmp_path, listener):
    server = served(tmp_path, dialect="stripe")
    api = server.api(now=None)
    secret = subscribe(api, listener.url, secret="whsec_not base64!")["secret"]
    fire(api)
    [heard] = listener.heard()
    assert stripe.Webhook.construct_event(heard.body, heard.headers["stripe-signature"], secret).type == "order.created"
    for tamper in TAMPERS:
        event = fire(server.api(now=START), tamper=tamper)
        with pytest.raises(stripe.SignatureVerificationError, match="zone" if tamper == "timestamp" else "No sign"):
            stripe.Webhook.construct_event(event["body"], event["headers"]["Stripe-Signature"], event["secret"])


def test_an_event_that_no_document_describes_is_wrapped_as_stripe_would(tmp_path):
    spec = tmp_path / "bare.json"
    spec.write_text('{"openapi": "3.0.3", "paths": {"/a": {"get": {"responses": {"204": {"description": ""}}}}}}')
    sent = fire(served(tmp_path, spec, dialect="stripe").api(now=None), "charge.succeeded", data={"id": "ch_1"})
    event = stripe.Webhook.construct_event(sent["body"], sent["headers"]["Stripe-Signature"], sent["secret"])
    assert (event.id, event.type, event.data.object.id) == (sent["id"], "charge.succeeded", "ch_1")


def test_githubs_signature_is_that_of_its_documented_example():
    headers = signing.github(Event("1", "ping", b"Hello, World!", 0), ["It's a Secret to Everybody"], 0)
    assert headers["X-Hub-Signature-256"] == "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"


def test_the_github_dialect_signs_the_body_alone(tmp_path):
    api = served(tmp_path, dialect="github").api()

    def is_genuine(event):
        digest = hmac.digest(b"hush", event["body"].encode(), "sha256").hex()
        return event["headers"]["X-Hub-Signature-256"] == f"sha256={digest}"

    assert is_genuine(event := fire(api, secret="hush"))
    assert event["headers"]["X-GitHub-Event"] == "order.created"
    assert not is_genuine(fire(api, secret="hush", tamper="body"))
    assert not is_genuine(fire(api, secret="hush", tamper="signature"))
    refused = control(api, "POST", "events", {"event": "order.created", "tamper": "timestamp"}, 422)
    assert "covers no timestamp" in refused["detail"]
