// All that a test suite needs of the control API. Copy it, or write the same in your language.

export const url = process.env.MOCKAPI_URL ?? "http://localhost:8000";
const secret = process.env.MOCKAPI_CONTROL_TOKEN;

async function control(method, path, body) {
  const response = await fetch(`${url}/_mock${path}`, {
    method,
    headers: { "Content-Type": "application/json", ...(secret && { Authorization: `Bearer ${secret}` }) },
    body: body && JSON.stringify(body),
  });
  const answer = response.status === 204 ? null : await response.json();
  if (!response.ok) throw new Error(`mockapi: ${answer.detail}`);
  return answer;
}

/** A sandbox for the test `t` alone, removed when it ends. */
export async function createSandbox(t, options = {}) {
  const { id, token } = await control("POST", "/sandboxes", options);
  const call = (method, path, body) => control(method, `/sandboxes/${id}${path}`, body);
  t.after(() => call("DELETE", ""));
  return {
    token,
    setUsage: (usage) => call("POST", "/usage", usage),
    inject: (fault) => call("POST", "/faults", fault),
    sleep: (milliseconds) => call("POST", "/clock", { advance: milliseconds / 1000 }),
    now: async () => (await call("GET", "/clock")).now,
    statuses: async () => (await call("GET", "/requests")).requests.map((it) => it.status),
    failures: async () => (await call("GET", "/report")).findings.filter((it) => it.severity === "fail"),
  };
}
