import assert from "node:assert/strict";
import { test } from "node:test";
import "@shopify/shopify-api/adapters/node";
import * as shopify from "@shopify/shopify-api";
import { Octokit, RequestError } from "octokit";

async function open(url) {
  const call = async (path, body) => {
    const sent = body && { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
    return (await fetch(`${url}/_mock/sandboxes${path}`, sent)).json();
  };
  const { id, token } = await call("", {});
  const control = (path, body) => call(`/${id}/${path}`, body);
  return { token, control, mint: async (grant) => (await control("tokens", grant)).token };
}

test("Octokit, with its own retry and throttling plugins", async () => {
  const baseUrl = process.env.GITHUB_MOCK;
  const { token, control, mint } = await open(baseUrl);
  const rest = (auth = token) => new Octokit({ baseUrl, auth }).rest;
  const refused = (call, status, message) =>
    assert.rejects(call, (error) => error instanceof RequestError && error.status === status && message.test(error.message));

  assert.equal((await rest().users.getAuthenticated()).data.login, "octocat");
  await refused(rest().repos.createForAuthenticatedUser({ name: "new" }), 422, /^Validation Failed: .*missing_field/);
  await refused(rest(await mint({ revoked: true })).users.getAuthenticated(), 401, /^Bad credentials/);
  await refused(rest(await mint({ scopes: [] })).users.getAuthenticated(), 403, /^Resource not accessible/);
  await refused(rest().repos.get({ owner: "no", repo: "such" }), 404, /^Not Found/);
  await control("faults", { error: "internal_error", times: 2 });
  await refused(rest().users.getAuthenticated({ request: { retries: 1 } }), 500, /^Server Error/);

  // A call that came back early would be refused again.
  for (const error of ["rate_limited_429", "secondary_rate_limit"]) {
    await control("faults", { error });
    assert.equal((await rest().users.getAuthenticated()).status, 200);
  }
  const { requests } = await control("requests");
  assert.deepEqual(requests.slice(-4).map((it) => it.status), [429, 200, 403, 200]);
});

test("Shopify's REST client", async () => {
  const shop = new URL(process.env.SHOPIFY_MOCK).host;
  const { token, control, mint } = await open(process.env.SHOPIFY_MOCK);
  const api = shopify.shopifyApi({
    apiKey: "key",
    apiSecretKey: "secret",
    hostName: shop,
    hostScheme: "http",
    apiVersion: Object.values(shopify.ApiVersion).findLast((it) => /^\d/.test(it)),
    isEmbeddedApp: false,
    logger: { level: shopify.LogSeverity.Error },
  });
  const client = (accessToken = token) => new api.clients.Rest({ session: { shop, accessToken } });
  const refused = (call, kind, code, message) =>
    assert.rejects(call, (error) => error.constructor === kind && error.response.code === code && message.test(error.message));
  const read = (accessToken) => client(accessToken).get({ path: "shop" });

  await read();
  await refused(client().post({ path: "products", data: {} }), shopify.HttpResponseError, 422, /can't be blank/);
  await refused(read(await mint({ revoked: true })), shopify.HttpResponseError, 401, /Invalid API key/);
  await refused(read(await mint({ scopes: [] })), shopify.HttpResponseError, 403, /scope write/);
  await refused(client().get({ path: "nothing" }), shopify.HttpResponseError, 404, /Not Found/);
  await control("faults", { error: "internal_error" });
  await refused(read(), shopify.HttpInternalError, 500, /Internal Server Error/);
  await control("faults", { error: "rate_limited", retry_after: 2 });
  await assert.rejects(read(), (error) => error instanceof shopify.HttpThrottlingError && error.response.retryAfter === 2);
});
