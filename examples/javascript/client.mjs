// The client under test. It stands for your SDK, and knows nothing of the mock.

import { setTimeout as sleep } from "node:timers/promises";

const ATTEMPTS = 3;
const LONGEST_WAIT = 60;

export class Client {
  constructor({ baseUrl, token }) {
    this.baseUrl = baseUrl;
    this.headers = { Authorization: `Bearer ${token}` };
  }

  async listMonitors(query = {}) {
    for (let attempt = 1; ; attempt++) {
      const url = `${this.baseUrl}/monitor?${new URLSearchParams(query)}`;
      const response = await fetch(url, { headers: this.headers, signal: AbortSignal.timeout(10_000) });
      const body = await response.json();
      if (response.ok) return body.data;
      const wait = Number(response.headers.get("Retry-After") ?? attempt);
      if (!["rate_limited", "service_unavailable"].includes(body.code) || wait > LONGEST_WAIT || attempt === ATTEMPTS) {
        throw Object.assign(new Error(body.detail), { code: body.code });
      }
      await sleep(1000 * wait);
    }
  }
}
