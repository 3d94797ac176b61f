"""What the Node package adds to a test, and what a wait costs: `python benchmarks/node.py`."""

import json
import os
import subprocess
from pathlib import Path

from harness import MOCKAPI, table

SCRIPT = """
import { setTimeout as sleep } from "node:timers/promises";
import { sandbox } from "./clients/node/index.js";
import { Client } from "./examples/javascript/client.mjs";

const tests = {
  "an empty test": async () => {},
  "10 waits": async () => {
    for (let wait = 0; wait < 10; wait++) await sleep(60_000);
  },
  "a client waits 60 s, and is judged": async (api) => {
    await api.inject("rate_limited", { retry_after: 60 });
    await new Client({ baseUrl: api.url, token: api.token }).listMonitors();
    await api.assertWellBehaved();
  },
};
async function time(test) {
  const started = process.hrtime.bigint();
  {
    await using api = await sandbox("hosttracker");
    await test(api);
  }
  return Number(process.hrtime.bigint() - started) / 1e6;
}
const rows = [["the first test, which starts the server", await time(async () => {})]];
for (const [name, test] of Object.entries(tests)) {
  const times = [];
  for (let round = 0; round < 51; round++) times.push(await time(test));
  rows.push([name, times.sort((one, other) => one - other)[25]]);
}
console.log(JSON.stringify(rows));
"""

if __name__ == "__main__":
    environment = os.environ | {"PATH": f"{Path(MOCKAPI).parent}:{os.environ['PATH']}"}
    command = ["node", "--input-type=module", "--eval", SCRIPT]
    rows = json.loads(subprocess.check_output(command, cwd=Path(__file__).parent.parent, env=environment))
    table(["With a sandbox", "Milliseconds"], [(name, f"{it:.1f}") for name, it in rows])
