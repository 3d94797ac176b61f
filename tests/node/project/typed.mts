// Never run: it is what a TypeScript user writes, and the compiler must accept it, all but the marked lines.

import { ControlError, launch, type Sandbox, Server, sandbox } from "mockapi-testing";

await using api: Sandbox = await sandbox(new URL("mock.yaml", import.meta.url), { now: new Date(), limit: "1/minute" });
await api.inject("rate_limited", { retry_after: 60, match: "ping" });
await api.inject({ drop: "truncate", after_events: 2 });
const [call] = await api.assertCalled("poke", { body: { a: 1 }, times: 1 });
call?.request.json.a satisfies number;
(await api.clock.advance({ days: 1 })) satisfies Date;
await api.assertWellBehaved({ expect: "invalid-request" });

await using server = await launch("newsfeed", { stateless: true });
await new Server(server.url).existing().catch((error) => error instanceof ControlError && error.status);

// @ts-expect-error: options keep the control API's names
await api.inject("rate_limited", { retryAfter: 60 });
// @ts-expect-error: a counter needs `remaining`
await api.setUsage("burst", {});
