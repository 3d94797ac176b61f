"""The official MCP client against `/mcp`."""

import anyio
import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from tests.support import START


def test_the_client_lists_and_calls_the_account_tools(live):
    sandbox = live("hosttracker").sandbox(plan="trial", now=START)

    async def talk():
        async with (
            httpx2.AsyncClient(headers={"Authorization": f"Bearer {sandbox.token}"}) as http,
            Client(streamable_http_client(f"{sandbox.url}/mcp", http_client=http)) as client,
        ):
            results = {tool.name: await client.call_tool(tool.name) for tool in (await client.list_tools()).tools}
            sandbox.set_usage("read_per_month", scope="account:read", remaining=0)
            return results, await client.call_tool("get_account")

    results, refused = anyio.run(talk)
    texts = {name: it.content[0].text for name, it in results.items() if not it.is_error}
    assert list(texts) == ["get_account", "get_account_quota", "get_account_usage"]
    assert "apiEnabled: true" in texts["get_account"]
    assert "scope=account:read, quota=read_per_minute, limit=10, used=1" in texts["get_account_quota"]
    assert "monitor:\n    used: 3\n    allowed: 10" in texts["get_account_usage"]
    assert (refused.is_error, refused.content[0].text.splitlines()[0]) == (True, "HTTP 429 quota_exceeded")
