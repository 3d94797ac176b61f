// The servers of one test process: one for each target and set of options, or the one at MOCKAPI_URL.

/** @import { Socket } from "node:net" */

const { spawn } = require("node:child_process");
const { once } = require("node:events");
const { createInterface } = require("node:readline");
const { fileURLToPath } = require("node:url");
const { runInThisContext } = require("node:vm");

const { Server } = require("./server.js");

const SERVE_OPTIONS = [
  ...["limit", "dialect", "strict_auth", "stateless", "watch", "ref_root", "allow_outbound", "upstream"],
  ...["upstream_header", "upstream_timeout", "record", "host", "port", "allow_host", "certfile", "keyfile"],
];
// The server is stopped when our end of its standard input closes. No exit handler would run for a killed process or
// for a worker thread that its pool terminates, and the system closes the pipe in every case.
const TETHERED = 'exec 3<&0; { read _ <&3; kill $$; } >/dev/null 2>&1 & exec mockapi serve "$@" 3<&- </dev/null';
const NOT_FOUND = 127;
const MISSING = `There is no mockapi on PATH. It is a Python 3.15 program, installed from a checkout or a git URL:

    pip install /path/to/mockapi
    pip install git+URL

The package called mockapi on PyPI is someone else's. If ours is in a virtual environment, activate that first.
To use a server that is already running, set MOCKAPI_URL.`;
// We started such a server ourselves, so a certificate of the test's own making needs no authority behind it.
const OUR_OWN = { tls: { rejectUnauthorized: false } };

// Jest gives each test file its own modules and globals, so what they share is kept on the real global object.
const KEY = Symbol.for("mockapi-testing.servers");
const realGlobal = runInThisContext("globalThis");
realGlobal[KEY] ??= new Map();
/** @type {Map<string, Promise<string>>} */
const urls = realGlobal[KEY];
/** @type {Map<string, Promise<Server>>} */
const servers = new Map();

async function findServer(target, options) {
  const words = commandLine(target, options);
  const running = process.env.MOCKAPI_URL;
  // A running server's options cannot be changed.
  if (running && commandLine(undefined, options).length === 0) return servers.getOrInsertComputed(running, connect);
  const key = JSON.stringify([process.cwd(), words]);
  const url = await urls.getOrInsertComputed(key, () => {
    const { started, ended } = start(words);
    ended.then(() => urls.delete(key));
    return started;
  });
  return servers.getOrInsertComputed(url, async () => new Server(url, OUR_OWN));
}

/** @type {typeof import("../index.d.ts").launch} */
async function launch(target, options = {}) {
  const { started, stop } = start(commandLine(target, options));
  return Object.assign(new Server(await started, OUR_OWN), { close: stop, [Symbol.asyncDispose]: stop });
}

async function connect(url) {
  if (!/^https?:\/\//.test(url)) throw new Error(`MOCKAPI_URL is ${url}. Write it like http://localhost:8000.`);
  const server = new Server(url);
  await server.sandboxes().catch((cause) => {
    const advice = cause.status === 401 ? " Give the secret in MOCKAPI_CONTROL_TOKEN." : "";
    const problem = cause.status
      ? `whose control API refused: ${cause.message}${advice}`
      : `where no mockapi answers: ${cause.message || cause.code}. Start one, or unset the variable.`;
    throw new Error(`MOCKAPI_URL is ${url}, ${problem}`, { cause });
  });
  return server;
}

/** A list repeats its option, and so does an object of headers. */
function commandLine(target, options) {
  const text = (value) => (value.protocol === "file:" ? fileURLToPath(`${value}`) : `${value}`);
  const words = Object.entries(options).flatMap(([name, value]) => {
    const isHeaders = name === "upstream_header" && typeof value === "object" && !Array.isArray(value);
    const values = isHeaders ? Object.entries(value ?? {}).map((it) => it.join(": ")) : [value].flat();
    const option = `--${name.replaceAll("_", "-")}`;
    return values.filter(Boolean).map((it) => (it === true ? option : `${option}=${text(it)}`));
  });
  return target ? [...words, "--", text(target)] : words;
}

function start(words) {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("MOCKAPI_")));
  const child = spawn("/bin/sh", ["-c", TETHERED, "sh", "--port=0", "--quiet", ...words], { env });
  const handles = [child, .../** @type {Socket[]} */ ([child.stdin, child.stdout, child.stderr])];
  let said = "";
  child.stderr.setEncoding("utf8").on("data", (text) => {
    said = (said + text).slice(-65_536);
    if (text.includes("Traceback")) process.stderr.write(text);
  });
  const ended = once(child, "close").then(
    ([status]) => (status === NOT_FOUND ? MISSING : `mockapi did not start. ${said.trim()}`),
    (error) => `mockapi did not start. ${error.message}`,
  );
  /** @type {Promise<string>} */
  const started = new Promise((resolve, reject) => {
    ended.then((message) => reject(new Error(message)));
    createInterface({ input: child.stdout }).once("line", (line) => {
      const url = line.match(/^mockapi serves .* (https?:\/\/\S+)$/)?.[1];
      if (!url) {
        child.stdin.end();
        return reject(new Error(`The mockapi on PATH is not ours. It said: ${line}`));
      }
      for (const it of handles) it.unref();
      resolve(url);
    });
  });
  async function stop() {
    for (const it of handles) it.ref();
    child.stdin.end();
    await ended;
  }
  return { started, ended, stop };
}

exports.findServer = findServer;
exports.launch = launch;
exports.SERVE_OPTIONS = SERVE_OPTIONS;
