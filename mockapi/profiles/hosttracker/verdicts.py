"""Questions that change nothing. A batch is judged by making its writes, and then undoing them."""

from collections.abc import Callable
from functools import partial
from ipaddress import ip_address
from typing import Any

import msgspec

from mockapi.answers.behaviour import Handler
from mockapi.core.errors import ApiError
from mockapi.core.transaction import Transaction
from mockapi.handlers.call import Call
from mockapi.profiles.hosttracker import bulk, plan, problems, reference, store
from mockapi.sandbox.records import Record
from mockapi.spec.violations import explain
lazy from mockapi.profiles.hosttracker import cron

NEXT_RUNS = 5


def _verdict(
    call: Call, place: int, sent: Any, schema: Any, write: Callable[[], bulk.Outcome]
) -> tuple[Record, str, Record]:
    """Also gives the status and the record that the item's write would have."""
    try:
        with Transaction():
            if violations := explain(call.operation.schemas, schema, sent, "body"):
                raise problems.reject(call, violations)
            status, record = write()
    except ApiError as error:
        refusal = store.pick(msgspec.json.decode(call.backstage.error_body(error)), ("code", "errors"))
        room = "wouldFail" if error.code == "package_limit" else "fits"
        return {"index": place, "valid": False, "overlimit": room, **refusal}, "failed", {}
    room = "wouldDisable" if status == "createdDisabled" else "fits"
    return {"index": place, "valid": True, "overlimit": room}, status, record


def _tally(verdicts: list[Record]) -> Record:
    disabled = sum(it["overlimit"] == "wouldDisable" for it in verdicts)
    return {"invalid": sum(not it["valid"] for it in verdicts), "wouldDisable": disabled}


def judge_monitors(call: Call) -> Record:
    schema, verdicts = call.operation.schemas.named["MonitorItem"], []
    if violations := explain(call.operation.schemas, schema, call.body.get("defaults", {}), "body", ("defaults",)):
        raise problems.reject(call, violations)
    bulk.check_batch(call)
    with Transaction() as transaction:
        for place, item in enumerate(call.body["items"]):
            verdict, _, _ = _verdict(call, place, item, schema, partial(bulk.create_monitor, item, call))
            verdicts.append(verdict | ({"itemRef": item["url"]} if isinstance(item.get("url"), str) else {}))
        transaction.roll_back()
    tally = _tally(verdicts)
    return {"valid": len(verdicts) - tally["invalid"], **tally, "items": verdicts}


def judge_contacts(call: Call) -> Record:
    legs: dict[str, list[Record]] = {it: [] for it in bulk.CONTACT_WRITES}
    lists = call.operation.schemas.named["ContactBulkWrite"]["properties"]
    sent = [it for leg in legs for it in call.body.get(leg, ())]
    problems.check_size(sent, plan.feature(call.sandbox, "bulk_contacts"), "/create")
    with Transaction() as transaction:
        for leg, write in bulk.CONTACT_WRITES.items():
            for place, item in enumerate(call.body.get(leg, ())):
                verdict, status, contact = _verdict(call, place, item, lists[leg]["items"], partial(write, item, call))
                if contact and not status.startswith("created"):
                    verdict["existingId"] = contact["id"]
                if contact and leg == "create":
                    verdict |= {"wouldBind": status == "skipped", "wouldConfirm": contact["confirmed"]}
                legs[leg].append(verdict)
        transaction.roll_back()
    tally = _tally([it for leg in legs.values() for it in leg])
    return {"valid": not tally["invalid"], "summary": {name: len(it) for name, it in legs.items()} | tally, **legs}


def judge_cron(call: Call) -> Record:
    if reason := cron.refusal(expression := call.body["cronSchedule"]):
        return {"valid": False, "reason": reason, "next": []}
    runs = cron.schedule(expression)
    return {"valid": True, "next": [runs.after(store.seconds(call), it + 1) for it in range(NEXT_RUNS)]}


def resolve(call: Call) -> Record:
    url = call.body["url"]
    reference.check_address(url := url if "://" in url else f"http://{url}", reference.URL, "/url", "invalid_url")
    host = reference.host_of(url)
    try:
        address = ip_address(host)
    except ValueError:
        address = None
    if host == "localhost" or (address and (address.is_loopback or address.is_unspecified)):
        raise problems.problem("invalid_url", "No check can be aimed there.", "/url", value=url, reason="not_allowed")
    own = [{"ip": host, "family": f"ipv{address.version}"}] if address else reference.addresses_of(host)
    return {"url": url, "host": host, "addresses": [] if host.endswith(".invalid") else own}


HANDLERS: dict[str, Handler] = {
    "bulkValidateMonitor": judge_monitors,
    "bulkValidateContact": judge_contacts,
    "validateMonitorCron": judge_cron,
    "resolveMonitorUrl": resolve,
}
