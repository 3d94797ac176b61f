"""Jobs. Their work waits in `queue` until it is due, so a client that does not wait for a job does not see it done."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import takewhile
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from mockapi.answers.behaviour import Handler
from mockapi.core.errors import ApiError
from mockapi.core.reply import Reply
from mockapi.core.transaction import Transaction
from mockapi.handlers.call import Call
from mockapi.profiles.hosttracker import contacts, listing, monitor_reads, pace, store
from mockapi.profiles.hosttracker.problems import problem
from mockapi.resources import filters
from mockapi.sandbox.records import Record, member

KEPT_SECONDS = 7 * 86_400
VIEWS: dict[str, Callable[[Call, Record], Record]] = {"monitor": monitor_reads.view, "contact": contacts.view}
SUMMARY = ("created", "updated", "skipped", "failed", "deleted")
SHOWN = (
    *("id", "kind", "scope", "state", "progress", "summary", "cancelRequested"),
    *("created", "startedAt", "finishedAt", "expiresAt", "resumedCount"),
)
FILTERS = {"kind": filters.one_of("kind"), "state": filters.one_of("state")}


class Item(NamedTuple):
    ref: str | None
    run: Callable[[Call], tuple[str, Record]]
    """Gives the item's status, and its record or the receipt for it."""


def submit(call: Call, kind: str, items: list[Item]) -> Record:
    """`kind` starts with the resource, as in `monitor.bulkCreate`."""
    body, now = call.body, store.seconds(call)
    job: Record = {
        "id": store.new_id(call.sandbox),
        "kind": kind,
        "scope": f"{kind.partition('.')[0]}:write",
        "state": "queued",
        "cancelRequested": False,
        "created": now,
        "startedAt": None,
        "finishedAt": None,
        "expiresAt": now + KEPT_SECONDS,
        "resumedCount": 0,
    }
    _save(call, job, [{"index": place, "itemRef": it.ref, "status": "pending"} for place, it in enumerate(items)])
    stops_on_error = body.get("onError") == "stop" or body.get("continueOnError") is False
    stops = {"stopsOnError": stops_on_error, "stopsOnOverlimit": body.get("onOverlimit") == "stop"}
    work = {"id": job["id"], "items": items, **stops, **pace.begin(call)}
    store.save(call, "queue", work | {"run": partial(_run, call, job["id"])})
    call.sandbox.scheduler.at(work["due"], partial(_run, call, job["id"]))
    return {"jobId": job["id"], "accepted": len(items)}


def accepted(receipt: Record) -> Reply:
    return Reply.json(receipt, 202, {"Location": f"/job/{receipt['jobId']}", **pace.WAIT})


def _save(call: Call, job: Record, results: list[Record]) -> Record:
    tally = Counter(it["status"].removesuffix("Disabled") for it in results)
    summary = {status: tally[status] for status in SUMMARY}
    progress = {"done": sum(summary.values()), "total": len(results)}
    return store.save(call, "job", job | {"results": results, "summary": summary, "progress": progress})


def _run(submitted: Call, job_id: str, due: int) -> None:
    """A job carries on the call that submitted it, at its own instant."""
    call = replace(submitted, now=due, plan=submitted.sandbox.plan)
    if not (work := call.sandbox.records["queue"].get(job_id)):
        return
    job, now, stopped = store.find(call, "job", work["id"]), store.seconds(call), False
    call.sandbox.records["queue"].remove(work["id"])
    results = []
    for pending, item in zip(job["results"], work["items"], strict=True):
        result = pending | ({"status": "cancelled"} if stopped else _attempt(call, item) | {"processedAt": now})
        if "error" in result:
            stopped = work["stopsOnError"] or (
                work["stopsOnOverlimit"] and result["error"].get("code") == "package_limit"
            )
        results.append(result)
    fine = [it["status"] not in ("failed", "cancelled") for it in results]
    state = "succeeded" if all(fine) else "partial" if any(fine) else "failed"
    _save(call, job | {"state": state, "startedAt": job["created"], "finishedAt": now}, results)


def _attempt(call: Call, item: Item) -> Record:
    try:
        with Transaction():
            status, record = item.run(call)
    except ApiError as error:
        return {"status": "failed", "error": msgspec.json.decode(call.backstage.error_body(error))}
    return {"status": status, "entityId": record["id"]} | ({"result": record} if status == "deleted" else {})


def charged_scope(call: Call) -> str:
    """A poll is a read of the job's family. The list of jobs, and a job that is not there, are the account's."""
    job = call.sandbox.records["job"].get(call.backstage.path_params.get("id", "").lower())
    if job is None:
        return "account:read"
    return str(job["scope"].replace("write", "read") if call.operation.id == "getJob" else job["scope"])


def _forget_expired(call: Call) -> None:
    jobs = call.sandbox.records["job"]
    for job in list(takewhile(lambda job: job["expiresAt"] <= store.seconds(call), jobs)):
        jobs.remove(job["id"])


def _named(call: Call) -> Record:
    _forget_expired(call)
    job = store.find(call, "job", call.params["id"])
    call.require(job["scope"])
    return job


def _view(call: Call, job: Record) -> Record:
    """An item's `result` is its record as that stands now."""
    resource = job["kind"].partition(".")[0]
    items, onward = listing.page_of(call, filters.walk_rows(job["results"]))
    records = (call.sandbox.records[resource].get(it.get("entityId", "")) for it in items)
    results = [
        it | {"result": VIEWS[resource](call, now)} if now else it for it, now in zip(items, records, strict=True)
    ]
    return listing.masked(call, store.pick(job, SHOWN) | {"results": results} | onward)


def get_job(call: Call) -> Reply:
    job = _named(call)
    if work := call.sandbox.records["queue"].get(job["id"]):
        store.save(call, "job", job | {"state": "running", "startedAt": job["created"]})
        if store.save(call, "queue", pace.polled(call, work))["due"] <= call.now:
            work["run"](call.now)
        job = _named(call)
    return Reply.json(_view(call, job), headers=None if job["finishedAt"] is not None else dict(pace.WAIT))


def cancel_job(call: Call) -> Record:
    job = _named(call)
    if job["finishedAt"] is not None:
        raise problem("job_not_cancellable", f"The job has ended as {job['state']}.", state=job["state"])
    call.sandbox.records["queue"].remove(job["id"])
    ended = job | {"state": "cancelled", "cancelRequested": True, "finishedAt": store.seconds(call)}
    return _view(call, _save(call, ended, [it | {"status": "cancelled"} for it in job["results"]]))


def list_jobs(call: Call) -> Record:
    _forget_expired(call)
    readable = filters.among(member("scope"), filter(call.allows, (f"{it}:write" for it in VIEWS)))
    conditions = [readable, *listing.conditions_of(FILTERS, call.params)]
    walk = filters.walker(call.sandbox.records["job"], conditions, descending=True)
    return listing.envelope(call, walk, lambda job: store.pick(job, SHOWN) | {"resultsUrl": f"/job/{job['id']}"})


HANDLERS: dict[str, Handler] = {"listJob": list_jobs, "getJob": get_job, "cancelJob": cancel_job}
