// One call to the depot through a real library, with its usual settings: node clients.js LIBRARY
const { MOCKAPI_URL: url, MOCKAPI_TOKEN: token, MOCKAPI_TOKEN_URL: tokenEndpoint, MOCKAPI_ACTION: action } = process.env;
const [method, path, json] = action === "write" ? ["POST", "/crates", { label: "Pears" }] : ["GET", "/account"];
const headers = { authorization: `Bearer ${token}` };

const libraries = {
  async ky() {
    const { default: ky } = await import("ky");
    return () => ky(url + path, { method, json, headers }).json();
  },
  async got() {
    const { default: got } = await import("got");
    return () => got(url + path, { method, json, headers }).json();
  },
  async "axios-retry"() {
    const [{ default: axios }, { default: retry }] = await Promise.all([import("axios"), import("axios-retry")]);
    retry(axios, { retryDelay: retry.exponentialDelay });
    return () => axios({ url: url + path, method, data: json, headers, proxy: false });
  },
  async octokit() {
    const { Octokit } = await import("@octokit/core");
    const { retry } = await import("@octokit/plugin-retry");
    const { throttling } = await import("@octokit/plugin-throttling");
    const once = (wait, options, client, retries) => retries < 1;
    const throttle = { onRateLimit: once, onSecondaryRateLimit: once };
    const octokit = new (Octokit.plugin(retry, throttling))({ baseUrl: url, auth: token, throttle });
    return () => octokit.request(`${method} ${path}`, json);
  },
  async "oauth2-client"() {
    const { OAuth2Client, OAuth2Fetch } = await import("@badgateway/oauth2-client");
    const client = new OAuth2Client({ server: url, tokenEndpoint, clientId: "app" });
    const getNewToken = () => client.refreshToken({ accessToken: "", expiresAt: null, refreshToken: token });
    const session = new OAuth2Fetch({ client, getNewToken, scheduleRefresh: false });
    return async () => {
      let query = "";
      do {
        const response = await session.fetch(`${url}/crates${query}`);
        if (!response.ok) throw new Error(response.statusText);
        const { next_cursor: cursor } = await response.json();
        query = cursor && `?cursor=${cursor}`;
      } while (query);
    };
  },
};

const call = await libraries[process.argv[2]]();
try {
  await call();
} catch (error) {
  console.log(error.message);
  process.exit(3);
}
