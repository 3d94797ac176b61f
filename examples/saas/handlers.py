from mockapi.handlers import ApiError


def archive_project(call):
    """A rule that the document cannot state. Returning nothing lets the usual answer follow."""
    tasks = call.records("tasks").values()
    if any(it["project_id"] == call.params["project_id"] and it["status"] == "doing" for it in tasks):
        raise ApiError("conflict", "Finish the tasks in progress first.")


def complete_task(call):
    if call.params["task_id"] in call.records("tasks"):
        call.records("comments").add({"task_id": call.params["task_id"], "text": "Completed."})
