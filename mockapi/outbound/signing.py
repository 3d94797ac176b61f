"""The ways in which a delivery is signed. Each is HMAC-SHA256 over the exact bytes of the body."""

from collections.abc import Callable, Sequence
from random import Random
lazy import hmac
lazy from base64 import b64decode, b64encode

from mockapi.outbound.events import Event

PREFIX = "whsec_"
UNSUBSCRIBED_SECRET = "whsec_bm9ib2R5IGhhcyBzdWJzY3JpYmVk"
FORGED_SECRET = "whsec_Zm9yZ2VkIGJ5IG1vY2thcGk="

Signature = Callable[[Event, Sequence[str], int], dict[str, str]]
"""The headers for an event, given the secrets and the Unix time in seconds."""


def new_secret(random: Random) -> str:
    return PREFIX + b64encode(random.randbytes(24)).decode()


def standard_key(secret: str) -> bytes:
    """As the reference library reads a secret. It is empty for one that the library cannot use."""
    try:
        return b64decode(secret.removeprefix(PREFIX) + "==")
    except ValueError:
        return b""


def standard(
    event: Event, secrets: Sequence[str], seconds: int, key: Callable[[str], bytes] = standard_key
) -> dict[str, str]:
    """Standard Webhooks."""
    signed = f"{event.id}.{seconds}.".encode() + event.body
    signatures = " ".join(f"v1,{b64encode(hmac.digest(key(it), signed, 'sha256')).decode()}" for it in secrets)
    return {"webhook-id": event.id, "webhook-timestamp": str(seconds), "webhook-signature": signatures}


def timestamped(event: Event, secrets: Sequence[str], seconds: int) -> str:
    """`t=SECONDS,v1=HEX`, with the whole secret as the key."""
    signed = b"%d.%b" % (seconds, event.body)
    return ",".join([f"t={seconds}", *(f"v1={hmac.digest(it.encode(), signed, 'sha256').hex()}" for it in secrets)])


def stripe(event: Event, secrets: Sequence[str], seconds: int) -> dict[str, str]:
    return {"Stripe-Signature": timestamped(event, secrets, seconds)}


def github(event: Event, secrets: Sequence[str], seconds: int) -> dict[str, str]:
    key = secrets[0].encode()
    return {
        "X-GitHub-Event": event.name,
        "X-GitHub-Delivery": event.id,
        "X-Hub-Signature": f"sha1={hmac.digest(key, event.body, 'sha1').hex()}",
        "X-Hub-Signature-256": f"sha256={hmac.digest(key, event.body, 'sha256').hex()}",
    }
