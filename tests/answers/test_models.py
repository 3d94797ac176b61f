"""The vendors' own clients, over HTTP."""

import json
import re
import subprocess
from contextlib import contextmanager
from pathlib import Path

import anthropic
import openai
import pytest
from jsonschema import Draft202012Validator

from mockapi.control.launch import launch
from tests.answers.shapes import COUNT, SSE, TEXT, array, events, post, record
from tests.support import ROOT, with_packages, write

HERE = Path(__file__).parent
ASK = {"model": "small", "messages": [{"role": "user", "content": "Hello"}]}


@contextmanager
def serving(folder, dialect):
    with launch(write(folder, "mock.json", {"spec": str(HERE / "models.yaml"), "dialect": dialect})) as server:
        yield server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("openai"), "openai") as server:
        yield server


@pytest.fixture
def sandbox(server):
    with server.sandbox() as sandbox:
        yield sandbox


@pytest.fixture
def client(server, sandbox):
    with openai.OpenAI(base_url=f"{server.url}/v1", api_key=sandbox.token, max_retries=0) as client:
        yield client


def test_a_chat_stream_assembles_to_the_whole_answer_with_usage_only_when_asked(client):
    whole = client.chat.completions.create(**ASK)
    with client.chat.completions.stream(**ASK, stream_options={"include_usage": True}) as stream:
        streamed = stream.get_final_completion()
    chunks = list(client.chat.completions.create(**ASK, stream=True))

    assert streamed.choices[0].message.content == whole.choices[0].message.content != ""
    assert (streamed.model, streamed.choices[0].finish_reason, streamed.usage) == ("small", "stop", whole.usage)
    assert len(chunks) > 5
    assert {(it.object, it.usage) for it in chunks} == {("chat.completion.chunk", None)}


def test_there_are_as_many_choices_as_were_asked_for(client):
    with client.chat.completions.stream(**ASK, n=3) as stream:
        answers = stream.get_final_completion(), client.chat.completions.create(**ASK, n=3)

    assert [[it.index for it in answer.choices] for answer in answers] == [[0, 1, 2]] * 2


def test_the_example_in_the_docs(client, sandbox):
    source = re.search(r"```python\n([^`]*completions.stream[^`]*)", (ROOT / "docs/streams.md").read_text())[1]

    exec(source.replace("createChatCompletion", "chat"), {"mockapi": sandbox, "client": client, "messages": []})
    assert sandbox.stubs()[0]["hits"] == 1


def test_a_stubbed_tool_call_is_streamed_in_pieces(client, sandbox):
    tool = {"id": "call_1", "type": "function", "function": {"name": "look_up", "arguments": '{"city": "São Paulo"}'}}
    choice = {"finish_reason": "tool_calls", "message": {"content": None, "tool_calls": [tool]}}
    sandbox.stub("chat", body={"choices": [choice]})

    with client.chat.completions.stream(**ASK) as stream:
        [called] = stream.get_final_completion().choices[0].message.tool_calls
    assert (called.id, called.function.name, called.function.arguments) == ("call_1", *tool["function"].values())


@pytest.mark.filterwarnings("ignore:deprecated:DeprecationWarning")
def test_a_response_and_a_plain_completion_assemble_too(client):
    with client.responses.stream(model="small", input="Hello") as stream:
        deltas = "".join(it.delta for it in stream if it.type == "response.output_text.delta")
        assert deltas == stream.get_final_response().output_text
    pieces = [it.choices[0].text for it in client.completions.create(model="small", prompt="Hello", stream=True)]

    assert deltas == client.responses.create(model="small", input="Hello").output_text != ""
    assert "".join(pieces) == client.completions.create(model="small", prompt="Hello").choices[0].text


@pytest.mark.parametrize(
    ("fault", "error"),
    [({"drop": "close"}, openai.APIConnectionError), ({"error": "internal_error"}, openai.APIError)],
)
def test_the_sdk_meets_a_cut_stream_after_the_events_that_came(client, sandbox, fault, error):
    sandbox.inject(after_events=3, **fault)
    chunks = []

    with pytest.raises(error):
        chunks.extend(client.chat.completions.create(**ASK, stream=True))
    assert len(chunks) == 3


def test_anthropic_s_sdk_assembles_a_message(tmp_path):
    blocks = [
        {"type": "text", "text": "Let me  see,\nthen."},
        {"type": "tool_use", "id": "t", "name": "f", "input": {"a": 1}},
    ]
    with (
        serving(tmp_path, "anthropic") as server,
        server.sandbox() as sandbox,
        anthropic.Anthropic(base_url=server.url, api_key=sandbox.token, max_retries=0) as client,
    ):
        for _ in range(2):
            with client.messages.stream(**ASK, max_tokens=50) as stream:
                streamed = stream.get_final_message().model_dump(exclude_none=True)
            assert streamed == client.messages.create(**ASK, max_tokens=50).model_dump(exclude_none=True)
            sandbox.stub("message", body={"content": blocks, "stop_reason": "tool_use"})

    assert streamed["content"] == blocks


@pytest.mark.external
def test_the_node_sdk_meets_a_cut_stream_and_assembles_whole_ones(server, sandbox, tmp_path):
    with_packages(HERE / "js", tmp_path)
    sandbox.inject(after_events=3, drop="close")

    seen = json.loads(subprocess.check_output(["node", "read.js", f"{server.url}/v1", sandbox.token], cwd=tmp_path))
    assert seen["cut"]["error"]
    assert seen["cut"]["chunks"] <= 3  # fetch drops what it has not handed over yet
    assert seen["chat"][0] == seen["chat"][1] != ""
    assert seen["response"][0] == seen["response"][1] != ""
    assert seen["usage"]["total_tokens"] > 0


def test_a_chat_stream_ends_with_done_and_has_as_many_pieces_as_the_fixture_says(serve):
    example = {"object": "chat.completion", "choices": [{"message": {"content": "One, two."}}]}
    paths = {"/ask": post({"content": {"application/json": {"example": example}}})}
    api = serve(paths, streams={"style": "openai", "events": 3})

    *chunks, last = (it["data"] for it in events(api.post("/ask", {"stream": True})))
    assert [json.loads(it)["choices"][0]["delta"].get("content") for it in chunks] == ["", "One", ", t", "wo.", None]
    assert last == "[DONE]"
    assert SSE in api.http.get("/_mock/openapi.json").json["paths"]["/ask"]["post"]["responses"]["200"]["content"]


def test_a_stream_that_the_document_writes_out_is_kept(serve):
    paths = {"/chat/completions": post({"content": {SSE: {"example": 'data: {"n": 1}\n\ndata: {"n": 2}\n\n'}}})}

    sent = serve(paths, streams="openai").post("/chat/completions", {"stream": True})
    assert [it["data"] for it in events(sent)] == ['{"n": 1}', '{"n": 2}', "[DONE]"]


def test_chunks_keep_to_a_closed_schema_and_the_text_is_the_member_s_example(serve):
    closed = {"additionalProperties": False}
    choice = record("delta", index=COUNT, delta=record(role=TEXT, content=TEXT), finish_reason=TEXT) | closed
    chunk = record("id", "region", id=TEXT, region=TEXT, choices=array(choice)) | closed
    whole = record(choices=array(record(message=record(content=TEXT | {"example": "Good day"}))))
    paths = {"/talk": post({"content": {"application/json": {"schema": whole}, SSE: {"itemSchema": chunk}}})}

    chunks = [
        json.loads(it["data"]) for it in events(serve(paths, dialect="openai").post("/talk", {"stream": True}))[:-1]
    ]
    assert all(map(Draft202012Validator(chunk).is_valid, chunks))
    assert "".join(it["choices"][0]["delta"].get("content", "") for it in chunks) == "Good day"
