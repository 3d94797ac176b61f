// The public control API, which is all that the page talks to.

const SECRET = "mockapi control token";
const TIMEOUT = 15_000;

export class ControlError extends Error {
  /** `status` is 0 when the server did not answer. */
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

export function useControlToken(secret) {
  // A header holds bytes, and the server compares them with the secret's UTF-8.
  sessionStorage.setItem(SECRET, String.fromCharCode(...new TextEncoder().encode(secret)));
}

/** `path` is what follows `/_mock/`. */
export async function call(method, path, body) {
  const secret = sessionStorage.getItem(SECRET);
  const headers = { "Content-Type": "application/json", ...(secret && { Authorization: `Bearer ${secret}` }) };
  let response, answer;
  try {
    response = await fetch(path, { method, headers, body: JSON.stringify(body), signal: AbortSignal.timeout(TIMEOUT) });
    answer = response.status === 204 ? null : await response.json();
  } catch {
    throw new ControlError(0, "The server is not answering.");
  }
  if (!response.ok) throw new ControlError(response.status, answer.detail);
  return answer;
}

export const sandboxPath = (id) => `sandboxes/${encodeURIComponent(id)}`;
