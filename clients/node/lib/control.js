// Control calls, on connections that are kept alive. A test may have replaced `fetch`, so they do not use it.

const http = require("node:http");
const https = require("node:https");

const TIMEOUT = 30_000;

class ControlError extends Error {
  name = "ControlError";

  /** @param {number} status @param {string} detail */
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

/**
 * @param {string} url
 * @param {string | undefined} secret
 * @param {https.AgentOptions} [tls]
 * @returns {(method: string, path: string, body?: unknown) => Promise<any>}
 */
function connect(url, secret, tls) {
  const { Agent, request } = url.startsWith("https:") ? https : http;
  const agent = new Agent({ keepAlive: true, ...tls });
  const headers = { "Content-Type": "application/json", ...(secret && { Authorization: `Bearer ${secret}` }) };

  return async (method, path, body) => {
    /** @type {http.IncomingMessage} */
    const response = await new Promise((resolve, reject) => {
      const call = request(`${url}/_mock${path}`, { method, headers, agent, timeout: TIMEOUT }, resolve);
      call.on("timeout", () => call.destroy(new Error(`${url} did not answer within ${TIMEOUT / 1000} s.`)));
      call.on("error", reject).end(JSON.stringify(body));
    });
    const text = (await response.setEncoding("utf8").toArray()).join("");
    const status = response.statusCode ?? 0;
    if (status < 300) return text ? JSON.parse(text) : undefined;
    const isProblem = response.headers["content-type"] === "application/problem+json";
    throw new ControlError(status, isProblem ? JSON.parse(text).detail : `${url} answered ${status}.`);
  };
}

exports.connect = connect;
exports.ControlError = ControlError;
