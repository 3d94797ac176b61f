import assert from "node:assert/strict";
import { test } from "node:test";
import * as client from "openid-client";

const { MOCKAPI_URL: url, SANDBOX: sandbox, SECRET: secret } = process.env;
const config = await client.discovery(new URL(`${url}/realms/main`), "app", secret, undefined, {
  execute: [client.allowInsecureRequests, client.enableNonRepudiationChecks],
});
const notes = (tokens) => client.fetchProtectedResource(config, tokens.access_token, new URL(`${url}/v1/notes`), "GET");
const challenged = (code) => (error) => error.cause[0].parameters.error === code;

test("logs in with PKCE, then goes through expiry, rotation and revocation", async () => {
  const verifier = client.randomPKCECodeVerifier();
  const start = client.buildAuthorizationUrl(config, {
    redirect_uri: "https://app.example/callback",
    scope: "openid notes:read",
    code_challenge: await client.calculatePKCECodeChallenge(verifier),
    code_challenge_method: "S256",
    state: "s",
    nonce: "n",
  });
  const back = new URL((await fetch(start, { redirect: "manual" })).headers.get("location"));
  const checks = { pkceCodeVerifier: verifier, expectedState: "s", expectedNonce: "n" };
  const first = await client.authorizationCodeGrant(config, back, checks);
  await client.fetchUserInfo(config, first.access_token, first.claims().sub);
  assert.equal((await notes(first)).status, 200);

  await fetch(`${url}/_mock/sandboxes/${sandbox}/clock`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ advance: 3600 }),
  });
  await assert.rejects(notes(first), challenged("invalid_token"));
  const second = await client.refreshTokenGrant(config, first.refresh_token);
  assert.equal((await notes(second)).status, 200);
  await assert.rejects(client.refreshTokenGrant(config, first.refresh_token), { error: "invalid_grant" });

  await client.tokenRevocation(config, second.refresh_token);
  await assert.rejects(notes(second), challenged("invalid_token"));
});

test("is told which scope it lacks", async () => {
  const tokens = await client.clientCredentialsGrant(config, { scope: "notes:write" });
  await assert.rejects(notes(tokens), challenged("insufficient_scope"));
});

test("logs a device in", async () => {
  const started = await client.initiateDeviceAuthorization(config, { scope: "notes:read" });
  assert.equal((await notes(await client.pollDeviceAuthorizationGrant(config, started))).status, 200);
});
