"""The tests that a maintainer of Taskboard's SDK would write. mockapi is the only mock that they use."""

from datetime import timedelta
from io import BytesIO

import httpx
import pytest
from taskboard import models
from taskboard.api.default import (
    archive_project,
    complete_task,
    create_comment,
    create_project,
    create_task,
    delete_file,
    delete_project,
    delete_task,
    download_file,
    export_project,
    get_export,
    get_project,
    get_task,
    list_comments,
    list_project_tasks,
    list_projects,
    list_tasks,
    list_users,
    reopen_task,
    search_tasks,
    unarchive_project,
    update_task,
    upload_file,
)
from taskboard.models import NewProject, NewTask, Status, TaskChange
from taskboard.types import UNSET, File

pytestmark = pytest.mark.mockapi(now="2030-03-01T09:00:00Z")


@pytest.fixture
def project(client):
    return create_project.sync(client=client, body=NewProject(name="Harbour", owner_id="usr_ada"))


@pytest.fixture
def add(client, project):
    return lambda title, **more: create_task.sync(project.id, client=client, body=NewTask(title=title, **more))


@pytest.fixture
def board(add, mockapi):
    """Four tasks, made an hour apart."""
    for title, status, points, labels in [
        ("Dredge the basin", Status.DONE, 8, ["civil"]),
        ("Buy buoys", Status.OPEN, 2, ["buying"]),
        ("Chart the basin", Status.DOING, 5, ["civil", "survey"]),
        ("Appoint a pilot", Status.OPEN, 3, []),
    ]:
        add(title, status=status, points=points, labels=labels, assignee_id="usr_bo" if points > 4 else None)
        mockapi.clock.advance(hours=1)


@pytest.fixture
def firsts(client, board):
    """The first word of each task that a list gives."""
    return lambda **query: [it.title.split()[0] for it in list_tasks.sync(client=client, **query).data]


def walk(operation, client, **query):
    page = operation.sync(client=client, **query)
    yield from page.data
    while page.next_cursor:
        page = operation.sync(client=client, cursor=page.next_cursor, **query)
        yield from page.data


def test_a_new_project_looks_new(project, mockapi):
    assert (project.name, project.archived, project.archived_at) == ("Harbour", False, None)
    assert project.created_at == mockapi.clock.now()


def test_a_task_reads_back_as_it_was_made(client, add):
    task = add("Buy buoys", points=2)
    assert task.status == Status.OPEN
    assert [get_task.sync(task.id, client=client)] == list_tasks.sync(client=client).data == [task]


def test_an_update_changes_only_what_it_names(client, add, mockapi):
    task = add("Buy buoys", points=2)
    mockapi.clock.advance(minutes=5)

    changed = update_task.sync(task.id, client=client, body=TaskChange(title="Hire buoys"))
    assert changed.to_dict() == task.to_dict() | {"title": "Hire buoys", "updated_at": "2030-03-01T09:05:00+00:00"}


def test_a_task_can_be_unassigned(client, add):
    task = add("Buy buoys", assignee_id="usr_bo")
    assert update_task.sync(task.id, client=client, body=TaskChange(assignee_id=None)).assignee_id is None


def test_a_deleted_task_is_not_found(client, add):
    task = add("Buy buoys")
    assert delete_task.sync_detailed(task.id, client=client).status_code == 204
    assert get_task.sync(task.id, client=client).code == "not_found"


def test_an_unknown_id_is_not_found(client):
    assert get_project.sync_detailed("prj_none", client=client).status_code == 404


def test_an_invalid_body_is_refused_with_its_field(client):
    response = create_project.sync_detailed(client=client, body=NewProject(name=""))
    assert (response.status_code, response.parsed.message[:5]) == (422, "name:")


def test_a_filter_takes_several_values(firsts):
    assert firsts(status=[Status.OPEN]) == ["Buy", "Appoint"]
    assert firsts(status=[Status.DOING, Status.DONE]) == ["Dredge", "Chart"]


def test_a_filter_looks_inside_a_list(firsts):
    assert firsts(label="survey") == ["Chart"]


def test_a_range_includes_its_ends(firsts):
    assert firsts(min_points=3, max_points=5) == ["Chart", "Appoint"]


def test_only_newer_tasks_are_synced(firsts, mockapi):
    assert firsts(created_after=mockapi.clock.now() - timedelta(hours=2)) == ["Appoint"]


def test_a_search_ignores_case(firsts):
    assert firsts(q="BASIN") == ["Dredge", "Chart"]


def test_a_list_sorts_both_ways(firsts):
    assert firsts(sort="title") == ["Appoint", "Buy", "Chart", "Dredge"]
    assert firsts(sort="-points") == ["Dredge", "Chart", "Appoint", "Buy"]


def test_filters_and_order_combine(firsts):
    assert firsts(assignee_id="usr_bo", label="civil", sort="points") == ["Chart", "Dredge"]


def test_an_unknown_order_is_refused(client, board):
    assert list_tasks.sync_detailed(client=client, sort="colour").status_code == 422


def test_only_the_fields_asked_for_come_beside_the_required_ones(client, board):
    task = list_tasks.sync(client=client, fields="points").data[0]
    assert (task.points, task.labels) == (8, UNSET)


@pytest.mark.mockapi(records={"projects": 3, "tasks": 250})
def test_a_walk_gives_each_matching_task_once(client, mockapi):
    stored = [it for it in mockapi.records("tasks") if it["status"] == "open"]

    walked = list(walk(list_tasks, client, status=[Status.OPEN], sort="-points", limit=7))
    assert sorted(it.id for it in walked) == sorted(it["id"] for it in stored)
    assert [it.points for it in walked] == sorted((it["points"] for it in stored), reverse=True)
    mockapi.assert_well_behaved()


def test_a_page_leads_back(client, board):
    first = list_tasks.sync(client=client, limit=2)
    second = list_tasks.sync(client=client, limit=2, cursor=first.next_cursor)
    assert (first.prev_cursor, second.next_cursor, second.total) == (None, None, 4)
    assert list_tasks.sync(client=client, limit=2, cursor=second.prev_cursor) == first


def test_a_search_pages_by_its_body(client, board):
    first = search_tasks.sync(client=client, body=models.TaskSearch(query="basin", limit=1))
    second = search_tasks.sync(client=client, body=models.TaskSearch(query="basin", limit=1, cursor=first.next_cursor))
    assert [it.title for it in first.data + second.data] == ["Dredge the basin", "Chart the basin"]
    assert second.next_cursor is None


def test_users_come_in_numbered_pages(client, mockapi):
    mockapi.set_records("users", 45)
    page = list_users.sync(client=client, page=3)
    assert (len(page.data), page.page, page.total, page.total_pages) == (5, 3, 45, 3)


def test_a_task_shows_under_its_project_and_at_the_top(client, project, add):
    task, other = add("Buy buoys"), create_project.sync(client=client, body=NewProject(name="Canal"))
    assert list_project_tasks.sync(project.id, client=client).data == [task]
    assert list_tasks.sync(client=client, project_id=project.id).data == [task]
    assert list_project_tasks.sync(other.id, client=client).data == []


def test_expand_gives_the_records_that_a_task_names(client, project, add):
    task = add("Buy buoys", assignee_id="usr_bo")
    expanded = get_task.sync(task.id, client=client, expand=["project", "assignee"])
    assert (task.project, expanded.project, expanded.assignee.name) == (UNSET, project, "Bo Lind")


def test_expand_gives_a_task_s_own_comments(client, add):
    task, other = add("Buy buoys"), add("Sell buoys")
    comment = create_comment.sync(task.id, client=client, body=models.NewComment(text="Red ones."))
    assert get_task.sync(task.id, client=client, expand=["comments"]).comments == [comment]
    assert list_comments.sync(other.id, client=client) == []


def test_a_task_cannot_be_given_to_nobody(add):
    assert add("Buy buoys", assignee_id="usr_none").message == "assignee_id: there is no user usr_none"


def test_a_task_needs_a_project(client):
    assert create_task.sync("prj_none", client=client, body=NewTask(title="Lost")).code == "not_found"


def test_deleting_a_project_deletes_what_is_under_it(client, project, add, mockapi):
    task = add("Buy buoys")
    create_comment.sync(task.id, client=client, body=models.NewComment(text="Red ones."))

    delete_project.sync(project.id, client=client)
    assert get_task.sync(task.id, client=client).code == "not_found"
    assert mockapi.records("comments") == []


def test_an_archived_project_leaves_the_list_until_it_is_unarchived(client, project, mockapi):
    archived = archive_project.sync(project.id, client=client)
    assert (archived.id, archived.archived, archived.archived_at) == (project.id, True, mockapi.clock.now())
    assert list_projects.sync(client=client).data == []
    assert list_projects.sync(client=client, include_archived=True).data == [archived]
    assert unarchive_project.sync(project.id, client=client) == project


def test_a_task_is_completed_and_reopened(client, add):
    task = add("Buy buoys")
    assert complete_task.sync(task.id, client=client).status == Status.DONE
    assert reopen_task.sync(task.id, client=client) == task


def test_a_handler_refuses_by_the_service_s_own_rule(client, project, add):
    add("Chart the basin", status=Status.DOING)
    assert archive_project.sync(project.id, client=client).message == "Finish the tasks in progress first."
    assert get_project.sync(project.id, client=client).archived is False


def test_a_handler_adds_a_record(client, add):
    task = add("Buy buoys")
    complete_task.sync(task.id, client=client)
    assert [(it.text, it.author_id) for it in list_comments.sync(task.id, client=client)] == [("Completed.", "usr_ada")]


def test_polling_an_export_ends(client, project):
    export = export_project.sync(project.id, client=client)
    assert (export.project_id, export.download_url) == (project.id, None)

    seen = [get_export.sync(export.id, client=client) for _ in range(3)]
    assert [it.status for it in (export, *seen)] == ["queued", "queued", "running", "succeeded"]
    assert (seen[-1].progress, type(seen[-1].download_url)) == (100, str)


def test_an_export_ends_on_the_clock_and_lives_at_its_location(client, project, mockapi):
    location = export_project.sync_detailed(project.id, client=client).headers["Location"]
    mockapi.clock.advance(minutes=1)
    assert location.startswith(mockapi.url)
    assert client.get_httpx_client().get(location).json()["status"] == "succeeded"


def test_an_upload_can_be_downloaded_until_it_is_deleted(client):
    body = models.NewFile(file=File(BytesIO(b"hello"), "h.txt", "text/plain"))
    stored = upload_file.sync(client=client, body=body)
    assert (stored.filename, stored.size, stored.content_type) == ("h.txt", 5, "text/plain")
    assert download_file.sync(stored.id, client=client).payload.read() == b"hello"
    assert client.get_httpx_client().get(stored.url).content == b"hello"

    delete_file.sync_detailed(stored.id, client=client)
    assert download_file.sync_detailed(stored.id, client=client).status_code == 404


def test_a_stub_names_only_what_the_test_cares_about(client, mockapi):
    mockapi.stub("getProject", body={"name": "Żółć 港"})
    assert get_project.sync("prj_any", client=client).name == "Żółć 港"


def test_a_stub_answers_once_and_then_the_records_do(client, project, mockapi):
    mockapi.stub("getProject", status=503, body={"code": "down", "message": "Back soon."}, times=1)
    assert get_project.sync(project.id, client=client).code == "down"
    assert get_project.sync(project.id, client=client) == project


def test_the_client_sends_what_it_was_given(add, mockapi):
    add("Buy buoys", labels=["buying"])
    mockapi.assert_called("createTask", body={"title": "Buy buoys", "labels": ["buying"]}, times=1)


def test_a_dropped_connection_is_an_error(client, mockapi):
    mockapi.inject(drop="reset")
    with pytest.raises(httpx.TransportError):
        list_projects.sync(client=client)


@pytest.mark.mockapi(plan="free")
def test_the_free_plan_has_room_for_two_projects(client):
    made = [create_project.sync_detailed(client=client, body=NewProject(name=it)) for it in "ABC"]
    assert [it.status_code for it in made] == [201, 201, 403]


@pytest.mark.mockapi(plan="free")
def test_the_sixth_call_in_a_minute_has_to_wait(client, mockapi):
    statuses = [list_projects.sync_detailed(client=client).status_code for _ in range(6)]
    mockapi.clock.advance(minutes=1)
    assert [*statuses, list_projects.sync_detailed(client=client).status_code] == [200] * 5 + [429, 200]
