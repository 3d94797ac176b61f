"""A smoke test in Firefox, driven over WebDriver BiDi, which it speaks with no driver in between."""

import asyncio
import re
import shutil
import subprocess
from itertools import count

import aiohttp
import pytest

from tests.engine.wire import fetch
from tests.support import START

pytestmark = pytest.mark.external

SKIP_THE_WAIT = """(async () => {
    const until = async (find) => { while (!find()) await new Promise((wake) => setTimeout(wake, 20)); return find(); };
    const verdict = document.getElementById("verdict");
    (await until(() => verdict.querySelector("[data-action=advance]"))).click();
    await until(() => verdict.textContent.includes("The wait is over."));
    return verdict.textContent + document.getElementById("gauges").textContent;
})()"""


async def evaluated(address, url, script):
    async with aiohttp.ClientSession() as session, session.ws_connect(f"{address}/session") as socket:
        numbers = count()

        async def ask(method, **params):
            await socket.send_json({"id": next(numbers), "method": method, "params": params})
            return (await socket.receive_json(timeout=90))["result"]

        await ask("session.new", capabilities={})
        tab = (await ask("browsingContext.create", type="tab"))["context"]
        await ask("browsingContext.navigate", context=tab, url=url, wait="complete")
        return await ask("script.evaluate", expression=script, target={"context": tab}, awaitPromise=True)


def test_a_refusal_is_explained_and_its_wait_skipped(live, tmp_path):
    sandbox = live("hosttracker").sandbox(plan="trial", now=START)
    assert [fetch(sandbox, "/monitor").status for _ in range(11)][-1] == 429
    firefox = shutil.which("firefox-esr") or shutil.which("firefox")
    assert firefox, "This test needs firefox on PATH."
    command = [firefox, "--headless", "--no-remote", "--profile", tmp_path, "--remote-debugging-port", "0"]
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, env={"HOME": tmp_path}
    ) as process:
        try:
            address = next(found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line)))
            shown = asyncio.run(evaluated(address, f"{sandbox.url}/_mock/#sandbox={sandbox.id}", SKIP_THE_WAIT))
        finally:
            process.terminate()
    assert "Refused by read_per_minute monitor:read" in shown["result"]["value"]
    assert fetch(sandbox, "/monitor").status == 200
