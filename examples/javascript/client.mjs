// The client under test. It stands for your SDK.

import { setTimeout } from "node:timers/promises";

const ATTEMPTS = 3;
const LONGEST_WAIT = 60;

export function createClient({ url, token, sleep = setTimeout }) {
  return async function get(path) {
    for (let attempt = 1; ; attempt++) {
      const response = await fetch(url + path, { headers: { Authorization: `Bearer ${token}` } });
      const body = await response.json();
      if (response.ok) return body;
      const wait = Number(response.headers.get("Retry-After") ?? attempt);
      if (![429, 503].includes(response.status) || wait > LONGEST_WAIT || attempt === ATTEMPTS) {
        throw Object.assign(new Error(body.detail), { code: body.code });
      }
      await sleep(1000 * wait);
    }
  };
}
