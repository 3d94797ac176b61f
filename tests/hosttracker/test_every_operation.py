"""One account's life, told through the vendor's Python SDK, which parses every answer."""

import re
from importlib import import_module
from pkgutil import iter_modules
from random import Random

import httpx
import pytest
from hosttracker import TAGS, HostTracker
from hosttracker._generated.models.list_monitor_expand_item import LIST_MONITOR_EXPAND_ITEM_VALUES

from mockapi.engine.profile import load_profile
from tests.hosttracker.client import document, email, site
from tests.support import START, START_SECONDS

OF_MONITOR = ["monitor.settings", "monitor.subscription", "monitor.lastIncident", "monitor.maintenance"]


def operation_of(name):
    return document().operations[re.sub("_(.)", lambda it: it[1].upper(), name)]


class Sdk:
    def __init__(self, client):
        self.operations = {name: getattr(client, tag) for tag in TAGS for name in dir(getattr(client, tag))}

    def __call__(self, name, *ids, **options):
        answer = getattr(self.operations[name], name)(*ids, detailed=True, **options)
        if "json" in answer.headers["Content-Type"]:
            assert type(answer.parsed).__module__.startswith("hosttracker._generated.models"), name
            operation = operation_of(name)
            schema = operation.response(answer.status_code)["content"]["application/json"]["schema"]
            document().schemas.validator(schema, "response").validate(answer.parsed.to_dict())
        return answer.parsed or answer.content

    def lists(self, name, *ids, verb="list", **options):
        page = self(f"{verb}_{name}", *ids, **options)
        assert page.data, name
        assert self(f"query_{name}", *ids, body=options).to_dict() == page.to_dict()
        return page.data


def catalogues(call):
    call("get_account", expand=["quota"])
    call("update_account", body={"country": "de", "timezone": "Europe/Berlin"})
    call("get_account_quota")
    call("get_account_usage")
    for name in ("monitor_type", "contact_type", "alert_type", "report_type", "instant_check_type", "account_member"):
        call.lists(name)
    for name in ("instant_check_device", "agent", "agent_pool", "agent_ip"):
        call.lists(name)
    call("get_monitor_type", "sslExp")
    call("get_monitor_settings_schema")
    call("resolve_monitor_url", body={"url": "example.com"})
    call("validate_monitor_cron", body={"cronSchedule": "0 * * * *"})
    check = call("create_instant_check", body={"url": "https://example.com"})
    call("get_instant_check", check.db_id, check.id)
    call.lists("instant_check")


def subscriptions(call, monitor, contact):
    for kind, events in (("report", {"frequencies": ["weekly"]}), ("alert", {"alertTypes": ["up", "down"]})):
        for side, pair in (("monitor", (monitor, contact)), ("contact", (contact, monitor))):
            call(f"set_{side}_{kind}", *pair, body=events)
            call(f"get_{side}_{kind}", *pair)
            call.lists(f"{side}_{kind}", pair[0])
            call.lists(f"{kind}_by_{side}")
            call(f"get_{kind}_subscription", call.lists(f"{kind}_subscription")[0].id)
            call(f"delete_{side}_{kind}", *pair)
            call(f"delete_{side}_{kind}s", pair[0])
        call(
            f"bulk_write_{kind}_subscription",
            body={"allMonitors": True, "create": [events | {"contactIds": [contact]}]},
        )


def history(call, monitor, contact):
    expand = [*OF_MONITOR, "recheck", "count"]
    call.lists("result", expand=[*expand, "metrics"])
    result = call.lists("monitor_result", monitor, state=["down"])[0].id
    call("get_monitor_result", monitor, result, expand=["metrics"])
    assert call("get_monitor_result_snapshot", monitor, result).startswith(b"\x89PNG")
    call.lists("monitor_span", monitor)
    call.lists("result_summary", verb="get", monitor=[monitor], metrics=["dns"], sla=99, expand=["incidentCounts"])
    call.lists("incident", expand=expand)
    incident = call.lists("monitor_incident", monitor)[0].id
    call("get_incident", incident, expand=expand)
    call("comment_incident", incident, body={"comment": "A bad deploy"})
    call.lists("incident_check", incident)
    call("resend_notification", body={"at": START_SECONDS, "frequency": "weekly"})
    call.lists("contact_notification", contact)
    call("get_notification", call.lists("notification", expand=OF_MONITOR)[1].id)
    call.lists("notification_summary", verb="get")
    call("get_monitor_attached", monitor)
    call("mute_monitor_dnsbl", monitor, body={"listings": ["list.example"], "muted": True})


def status_page(call, monitor):
    components = [{"monitorId": monitor}, {"thirdParty": True, "name": "CDN", "manualState": "down"}]
    page = call("create_status_page", body={"slug": "s", "title": "S"}).id
    component = call("set_status_page_components", page, body={"components": components}).components[0].id
    declared = {"title": "Slow", "state": "investigating", "message": "Looking", "componentIds": [str(component)]}
    incident = call("create_status_page_incident", page, body=declared).id
    call("add_status_page_incident_timeline_entry", page, incident, body={"state": "resolved", "message": "Over"})
    call("update_status_page_incident", page, incident, body={"postmortem": "A disk"})
    call("get_status_page_incident", page, incident)
    subscriber = call("add_status_page_subscriber", page, body={"kind": "slack", "url": "https://example.com"}).id
    template = call("create_status_page_template", page, body={"title": "Slow", "message": "Looking"}).id
    for name, own in (("incident", incident), ("subscriber", subscriber), ("template", template)):
        call.lists(f"status_page_{name}", page)
        call(f"delete_status_page_{name}", page, own)
    return page


def jobs(call, sandbox, monitor):
    call("bulk_validate_monitor", body={"items": [site(), site(interval=5)]})
    call("bulk_validate_contact", body={"create": [email(), email(alertDelay=1)]})
    call("bulk_update_validate_monitor", body={"ids": [monitor], "patch": {"fullLog": True}})
    started = [
        call("generate_report", body={"monitorIds": [monitor]}),
        call("bulk_create_monitor", body={"items": [site(), site(interval=5)]}),
        call("bulk_write_contact", body={"create": [email()]}),
        call("reset_monitor_stats", monitor),
        call("copy_monitor", monitor, body={"urls": [site()["url"] for _ in range(11)]}),
    ]
    for name in ("monitor", "contact"):
        selection = {"filter": {"q": "example.org"}}
        matched = call(f"bulk_delete_validate_{name}", body=selection).matched
        started.append(call(f"bulk_delete_{name}", body=selection | {"expectedCount": matched}))
    call("cancel_job", call("bulk_update_monitor", body={"ids": [monitor], "patch": {"fullLog": True}}).job_id)
    sandbox.clock.advance(2)
    for accepted in started:
        call("resume_job", accepted.job_id)
    sandbox.clock.advance(2)
    report, *_ = (call("get_job", it.job_id) for it in started)
    call.lists("job")
    call("get_report", report.result_summary["reportId"])
    assert call("get_report_content", report.result_summary["reportId"]).startswith(b"%PDF")


@pytest.fixture
def sandbox(live):
    records = {"contacts": [{"type": "email", "address": "deputy@example.org", "rights": ["monitor:read"]}]}
    return live("hosttracker").sandbox(plan="unlimited", now=START, records=records)


def test_each_of_the_182_operations_succeeds_and_parses(sandbox, listener):
    with HostTracker(base_url=sandbox.url, token=sandbox.token) as client:
        call = Sdk(client)
        catalogues(call)
        hook = call("create_webhook", body={"url": listener.url, "events": ["monitor.down"], "scope": {"all": True}}).id
        wired = {"contacts": [email(ref="a")], "alertSubscriptions": [{"contactRefs": ["a"]}]}
        attached = dict.fromkeys(("dnsbl", "sslExp", "domainExp", "webRisk"), True)
        monitor = str(call("create_monitor", body=site(**wired, attached=attached)).id)
        call("copy_monitor", monitor, body={"urls": [site()["url"]]})

        contact = str(call("create_contact", body=email()).id)
        call("resend_contact_confirmation", contact)
        call("verify_contact", contact, body={"code": "123456"})
        call("test_contact", contact)
        group = call("create_contact_group", body={"name": "G", "items": [{"contact": contact, "events": ["up"]}]}).id
        call("set_contact_groups", contact, body={"groups": [{"id": str(group)}]})
        subscriptions(call, monitor, contact)

        sandbox.send_event("monitor.down", monitor=monitor)
        sandbox.clock.advance(600)
        sandbox.send_event("monitor.up", monitor=monitor)
        timing = {"from": START_SECONDS + 500, "durationSec": 600, "monitorIds": [monitor]}
        window = call("create_maintenance", body={"name": "Upgrade", **timing}).id
        call.lists("monitor_maintenance", monitor)
        history(call, monitor, contact)
        call("redeliver_webhook_delivery", hook, call("test_webhook", hook).delivery_id)
        page = status_page(call, monitor)

        plain = {
            "webhook": (hook, []),
            "status_page": (page, []),
            "contact_group": (group, []),
            "maintenance": (window, OF_MONITOR),
            "contact": (contact, ["subscription", "template", "group", "count", "summary"]),
            "monitor": (monitor, sorted(LIST_MONITOR_EXPAND_ITEM_VALUES)),
        }
        call.lists("webhook_delivery", hook, outcome=["delivered"], limit=1)
        for name, (own, expand) in plain.items():
            options = {"expand": expand} if expand else {}
            call.lists(name, **options)
            call(f"get_{name}", own, **options)
            call(f"update_{name}", own, body={"title" if name == "status_page" else "name": "New"})
        sandbox.set_plan("interrupting")
        jobs(call, sandbox, monitor)
        for name, (own, _) in plain.items():
            call(f"delete_{name}", own)

    called = {it["operation"] for it in sandbox.requests()}
    assert (len(called), set(document().operations) - called) == (182, {"mcp"})


def test_the_sample_that_a_stub_starts_from_parses_too():
    answers, refused = load_profile("hosttracker").behaviour.answers, []
    for tag in TAGS:
        package = import_module(f"hosttracker._generated.api.{tag}")
        for _, name, _ in iter_modules(package.__path__):
            sample = answers(operation_of(name)).usual.dynamic(Random(0))
            parse = import_module(f"{package.__name__}.{name}")._parse_response
            try:
                parse(client=None, response=httpx.Response(sample.status, content=sample.body))
            except (KeyError, TypeError, ValueError) as error:
                refused.append(f"{name}: {error!r}")
            except AttributeError:  # the SDK has no model for a download, and asks the client what to do
                assert "json" not in sample.content_type
    assert not refused, "\n".join(refused)
