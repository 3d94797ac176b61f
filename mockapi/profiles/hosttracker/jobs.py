"""Jobs. Their work is done only when they end, so a client that does not wait for a job does not see it done."""

from collections import Counter
from collections.abc import Callable
from functools import partial

import msgspec
from msgspec.structs import replace

from mockapi.answers.behaviour import Handler
from mockapi.core.errors import ApiError
from mockapi.core.reply import Reply
from mockapi.core.transaction import Transaction
from mockapi.handlers.call import Call
from mockapi.profiles.hosttracker import contacts, deliveries, listing, monitor_reads, pace, payloads, plan, store
from mockapi.profiles.hosttracker.problems import invalid, problem
from mockapi.resources import filters
from mockapi.sandbox.records import Record, member

KEPT_SECONDS = 7 * store.DAY
VIEWS: dict[str, Callable[[Call, Record], Record]] = {
    "monitor": monitor_reads.configured,
    "contact": lambda _, contact: contacts.row(contact),
}
SCOPES = ("monitor:write", "contact:write", "monitor:read")
SUMMARY = ("created", "updated", "skipped", "failed", "deleted")
SHOWN = (
    *("id", "kind", "scope", "state", "progress", "summary", "cancelRequested"),
    *("created", "startedAt", "finishedAt", "interruptedAt", "expiresAt", "resumedCount"),
)
FILTERS = {"kind": filters.one_of("kind"), "state": filters.one_of("state")}


class Item(msgspec.Struct, frozen=True):
    ref: str | None
    run: Callable[[Call], tuple[str, Record]]
    """Gives the item's status, and its record or the receipt for it."""


def submit(call: Call, kind: str, items: list[Item], scope: str | None = None) -> Record:
    """`kind` starts with the resource, as in `monitor.bulkCreate`."""
    own, now = store.new_id(call.sandbox), store.seconds(call)
    if callback := (call.body or {}).get("callback"):
        hook = store.find(call, "webhook", callback["webhookId"], "/callback/webhookId")
        if not hook["enabled"]:
            raise invalid("/callback/webhookId", "That webhook is disabled.", "disabled")
    job: Record = {
        "id": own,
        "kind": kind,
        "scope": scope or f"{kind.partition('.')[0]}:write",
        "state": "queued",
        "cancelRequested": False,
        "created": now,
        "startedAt": None,
        "finishedAt": None,
        "expiresAt": now + KEPT_SECONDS,
        "resumedCount": 0,
        "callback": callback,
        "run": partial(_run, call, own, items),
    }
    pending = [{"index": place, "itemRef": it.ref, "status": "pending"} for place, it in enumerate(items)]
    store.expire(call, "job", store.save(call, "job", tallied(job, pending)))
    pace.begin(call, own, job["run"])
    return {"jobId": own, "accepted": len(items)}


def accepted(receipt: Record) -> Reply:
    return Reply.json(receipt, 202, {"Location": f"/job/{receipt['jobId']}", **pace.WAIT})


def tallied(job: Record, results: list[Record]) -> Record:
    tally = Counter(it["status"].removesuffix("Disabled") for it in results)
    summary = {status: tally[status] for status in SUMMARY}
    return job | {
        "results": results,
        "summary": summary,
        "progress": {"done": sum(summary.values()), "total": len(results)},
    }


def _advance(call: Call, job: Record, state: str, results: list[Record]) -> Record:
    """Store a job's new state, and tell its callback."""
    job = tallied(job | {"state": state}, results)
    if ended := state not in ("queued", "running", "interrupted"):
        job |= {"finishedAt": store.seconds(call), "run": None}
    callback = job["callback"]
    hook = callback and call.sandbox.records["webhook"].get(callback["webhookId"].lower())
    if hook and hook["enabled"]:
        for name in ["job.progress"] * (callback.get("on") == "progress") + ["job.completed"] * ended:
            deliveries.send(call, hook, name, payloads.job(name, job), job["id"])
    return store.save(call, "job", job)


def _run(submitted: Call, job_id: str, items: list[Item], due: int) -> None:
    """A job carries on the call that submitted it, at its own instant."""
    call, body = replace(submitted, now=due, plan=submitted.sandbox.plan), submitted.body or {}
    if not (job := call.sandbox.records["job"].get(job_id)):
        return
    job, results, now = job | {"startedAt": job["created"]}, list(job["results"]), store.seconds(call)
    waiting = [it["index"] for it in results if it["status"] == "pending"]
    interrupted = job["resumedCount"] < plan.feature(call.sandbox, "job_interruptions")
    for place in waiting[: len(waiting) // 2] if interrupted else waiting:
        results[place] = results[place] | _attempt(call, job, items[place]) | {"processedAt": now}
        if (error := results[place].get("error")) and _stops(body, error):
            results, interrupted = _cancelled(results), False
            break
    fine = [it["status"] not in ("failed", "cancelled") for it in results]
    if interrupted:
        _advance(call, job | {"interruptedAt": now}, "interrupted", results)
    else:
        _advance(call, job, "succeeded" if all(fine) else "partial" if any(fine) else "failed", results)


def _stops(body: Record, error: Record) -> bool:
    at_cap = body.get("onOverlimit") == "stop" and error.get("code") == "package_limit"
    return at_cap or body.get("onError") == "stop" or body.get("continueOnError") is False


def _cancelled(results: list[Record]) -> list[Record]:
    return [it | {"status": "cancelled"} if it["status"] == "pending" else it for it in results]


def _attempt(call: Call, job: Record, item: Item) -> Record:
    try:
        with Transaction():
            status, record = item.run(call)
    except ApiError as error:
        return {"status": "failed", "error": msgspec.json.decode(call.backstage.error_body(error))}
    is_reread = status != "deleted" and job["kind"].partition(".")[0] in VIEWS
    return {"status": status, "entityId": record["id"]} | ({} if is_reread else {"result": record})


def charged_scope(call: Call) -> str:
    """A poll is a read of the job's family. The list of jobs, and a job that is not there, are the account's."""
    job = call.sandbox.records["job"].get(call.backstage.path_params.get("id", "").lower())
    if job is None:
        return "account:read"
    return str(job["scope"].replace("write", "read") if call.operation.id == "getJob" else job["scope"])


def _named(call: Call) -> Record:
    job = store.in_path(call, "job")
    call.require(job["scope"])
    return job


def _view(call: Call, job: Record) -> Record:
    """An item's `result` is its record as that stands now."""
    resource, view = job["kind"].partition(".")[0], store.pick(job, SHOWN)
    results, onward = listing.page_of(call, filters.walk_rows(job["results"]))
    if resource in VIEWS:
        records = (call.sandbox.records[resource].get(it.get("entityId", "")) for it in results)
        pairs = zip(results, records, strict=True)
        results = [it | {"result": VIEWS[resource](call, now)} if now else it for it, now in pairs]
    elif report := job["results"][0].get("result"):
        view["resultSummary"] = {"reportId": report["id"], "contentUrl": report["contentUrl"]}
    return listing.masked(call, view | {"results": results} | onward)


def get_job(call: Call) -> Reply:
    if (job := _named(call))["state"] == "queued":
        _advance(call, job | {"startedAt": job["created"]}, "running", job["results"])
    pace.poll(call, job["id"])
    job = _named(call)
    return Reply.json(_view(call, job), headers=dict(pace.WAIT) if job["state"] == "running" else None)


def cancel_job(call: Call) -> Record:
    if (job := _named(call))["finishedAt"] is not None:
        raise problem("job_not_cancellable", f"The job has ended as {job['state']}.", state=job["state"])
    pace.cancel(call.sandbox, job["id"])
    return _view(call, _advance(call, job | {"cancelRequested": True}, "cancelled", _cancelled(job["results"])))


def resume_job(call: Call) -> Record:
    if (job := _named(call))["state"] != "interrupted":
        detail = f"Only an interrupted job can be resumed, and this one is {job['state']}."
        raise problem("job_not_resumable", detail, state=job["state"], reason="not_interrupted")
    pace.begin(call, job["id"], job["run"])
    return _view(call, _advance(call, job | {"resumedCount": job["resumedCount"] + 1}, "queued", job["results"]))


def list_jobs(call: Call) -> Record:
    readable = filters.among(member("scope"), filter(call.allows, SCOPES))
    conditions = [readable, *listing.conditions_of(FILTERS, call.params)]
    walk = filters.walker(call.sandbox.records["job"], conditions, descending=True)
    return listing.envelope(call, walk, lambda job: store.pick(job, SHOWN) | {"resultsUrl": f"/job/{job['id']}"})


HANDLERS: dict[str, Handler] = {
    "listJob": list_jobs,
    "getJob": get_job,
    "cancelJob": cancel_job,
    "resumeJob": resume_job,
}
