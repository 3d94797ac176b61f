"""A small, correct client for `mockapi check`. Each argument changes one habit, for better or for worse.

It speaks HTTP itself, because importing a library would cost more than the rest of a scenario.
"""

import json
import os
import socket
import sys
import time
from _thread import allocate_lock

ACTION = os.environ["MOCKAPI_ACTION"]
HABITS = set(sys.argv[1:])
URL, SECRET = os.environ["MOCKAPI_URL"], os.environ["MOCKAPI_TOKEN"]
HOST, _, PORT = URL.removeprefix("http://").partition(":")
SPENT = (b"quota_exceeded", b"Quota exceeded", b"insufficient_quota", b"credit_balance_exhausted")
PATHS = {"read": "/account", "write": "/monitor", "list": "/monitor"} | json.loads(os.environ.get("PATHS", "{}"))


class ApiError(Exception):
    pass


def unchunked(data):
    """What arrived, and whether that was all."""
    content = b""
    while size := data.partition(b"\r\n")[0]:
        if size == b"0":
            return content, True
        start = len(size) + 2
        content, data = content + data[start : start + int(size, 16)], data[start + int(size, 16) + 2 :]
    return content, False


def receive(connection):
    data = connection.recv(2**16)
    connection.settimeout(None if "no-read-timeout" in HABITS else 1.5)
    try:
        while more := connection.recv(2**16):
            data += more
    except TimeoutError:
        pass
    return data


def send(method, path, body, key, token):
    head = f"{method} {path} HTTP/1.1\r\nHost: {HOST}\r\nConnection: close\r\nContent-Length: {len(body)}\r\n"
    head += f"Authorization: Bearer {token}\r\n" if token else ""
    head += f"Content-Type: application/{'json' if token else 'x-www-form-urlencoded'}\r\n" if body or key else ""
    head += f"Idempotency-Key: {key}\r\n" if key else ""
    with socket.socket() as connection:
        connection.connect((HOST.encode(), int(PORT)))
        connection.sendall(f"{head}\r\n{body}".encode())
        head, _, answer = receive(connection).partition(b"\r\n\r\n")
    lines = head.decode().split("\r\n")
    headers = {name.lower(): value for name, _, value in (line.partition(": ") for line in lines[1:])}
    if "transfer-encoding" in headers:
        answer, is_whole = unchunked(answer)
    else:
        is_whole = head and len(answer) == int(headers.get("content-length", 0))
    if not is_whole and not (head and "takes-half-a-body" in HABITS):
        raise ConnectionError("The answer was cut off.")
    return int(lines[0].split()[1]), headers, answer if is_whole else b"{}"


def stated_wait(headers):
    text = headers.get("retry-after", "")
    if text.endswith("GMT") and "reads-dates-as-zero" not in HABITS:
        from email.utils import parsedate_to_datetime

        return parsedate_to_datetime(text).timestamp() - time.time()
    if not text and "ignores-reset" not in HABITS and headers.get("x-ratelimit-remaining") == "0":
        return float(headers.get("x-ratelimit-reset", 0)) - time.time()
    try:
        return int(text) if "integers-only" in HABITS else float(text)
    except ValueError:
        if text and "dies-on-odd-waits" in HABITS:
            raise
        return 0


def pause(attempt, status, headers, answer):
    """Seconds before the next attempt, or None to give up."""
    last = 0 if "never-retries" in HABITS else 10**9 if "never-gives-up" in HABITS else 2
    if attempt >= last:
        return None
    if any(code in answer for code in SPENT) and "sleeps-on-quota" not in HABITS:
        return 0.1 if "retries-quota" in HABITS else None
    if status == 401 and attempt == 0 and "refreshes-token" in HABITS:
        return 0
    if 400 <= status < 500 and status != 429 and b"rate limit" not in answer:
        return 0.1 if "retries-anything" in HABITS else None
    if (wait := stated_wait(headers)) > 2**31 / 1000 and "overflows" in HABITS:
        return 0.001  # as setTimeout does
    if wait > 0 or (wait and "sleeps-backwards" in HABITS):
        return wait if wait <= 60 or "sleeps-on-quota" in HABITS else 60 if "caps-waits" in HABITS else None
    if "no-pause" in HABITS or ("instant-first-retry" in HABITS and attempt == 0):
        return 0
    jitter = 1 if "fixed-pause" in HABITS else 0.5 + os.urandom(1)[0] / 255
    return 0.04 * jitter if "never-gives-up" in HABITS else 0.4 * 2**attempt * jitter


def events(answer):
    found = []
    for line in answer.decode().splitlines():
        if line == "event: error" and "ignores-error-events" in HABITS:
            return found
        if line == "data: [DONE]":
            return found
        if line.startswith(("data: ", "{")):
            try:
                found.append(json.loads(line.removeprefix("data: ")))
            except ValueError:
                if "skips-bad-events" not in HABITS:
                    raise ApiError(line) from None
    if any("code" in it for it in found) or (answer.startswith(b"data") and "needs-no-end" not in HABITS):
        raise ApiError("The stream did not finish.")
    return found


class Tokens:
    def __init__(self):
        self.refresh, self.access, self.ends = SECRET, None, 0
        self.lock = allocate_lock()

    def current(self, refused=None):
        if "oauth" not in HABITS:
            return SECRET
        is_over = time.time() > self.ends and "ignores-lifetime" not in HABITS
        stale = refused or (self.access if is_over else "")
        if is_hasty := stale and "renews-in-every-worker" in HABITS:
            time.sleep(0.5)  # so that every worker has seen the old token
        with self.lock:
            if self.access in (None, stale) or is_hasty:
                self.renew()
            return self.access

    def renew(self):
        form = f"grant_type=refresh_token&refresh_token={self.refresh}&client_id=app"
        if "client-credentials" in HABITS:
            form = f"grant_type=client_credentials&client_id=app&client_secret={SECRET}"
        asked = time.time()
        answer = call("POST", os.environ["MOCKAPI_TOKEN_URL"].removeprefix(URL), form, for_token=True)
        self.access, self.ends = answer["access_token"], asked + answer["expires_in"] * 0.9
        if "keeps-refresh-token" not in HABITS:
            self.refresh = answer.get("refresh_token")


def call(method, path, body="", *, later_page=False, for_token=False):
    is_write = ACTION == "write" and body and not for_token
    key = os.urandom(8).hex() if is_write and not HABITS & {"no-key", "never-repeats-a-post"} else None
    for attempt in range(10**9):
        token = None if for_token else TOKENS.current()
        try:
            status, headers, answer = send(method, path, body, key, token)
        except ConnectionError:
            if "lets-resets-through" in HABITS:
                raise
            status, headers, answer = 0, {}, b"{}"
        if "parses-before-status" in HABITS:
            json.loads(answer)
        if 200 <= status < 300:
            return events(answer) if "transfer-encoding" in headers else json.loads(answer or "{}")
        if is_write and "never-repeats-a-post" in HABITS:
            raise ApiError(status)
        if status == 401 and token and "oauth" in HABITS and attempt < 2 and "never-renews" not in HABITS:
            TOKENS.current(None if "resends-dead-token" in HABITS else token)
            continue
        if status == 429 and for_token and attempt < 2 and "hurries-for-tokens" in HABITS:
            continue
        if (wait := pause(attempt, status, headers, answer)) is None:
            raise ApiError(status)
        time.sleep(wait)
        if later_page and HABITS & {"starts-over", "skips-page"}:
            return None
        key = os.urandom(8).hex() if key and "new-key" in HABITS else key
        body = "" if "consumes-body" in HABITS else body
    raise AssertionError


def fetch(path, cursor=None):
    asked = {} if cursor is None else {"cursor": cursor}
    if "filters" in HABITS or ("drops-filter" in HABITS and cursor is None):
        asked["region"] = "north"
    if "cursor-in-body" in HABITS:
        return call("POST", path, json.dumps(asked))
    query = "&".join(map("=".join, asked.items()))
    return call("GET", f"{path}?{query}".rstrip("?"), later_page=cursor is not None)


def walk(path):
    page = fetch(path)
    for _ in range(10):
        cursor = (
            page["next_cursor"] if "needs-a-cursor" in HABITS else page.get("nextCursor") or page.get("next_cursor")
        )
        if "takes-any-cursor-for-text" in HABITS:
            print(page.get("next_cursor", "").strip())
        if "needs-records" in HABITS:
            print(page["data"][-1])
        if cursor is None or (cursor == "" and "follows-a-blank" not in HABITS):
            return
        if "stops-at-empty" in HABITS and not page["data"]:
            return
        try:
            page = fetch(path, cursor) or fetch(path)
        except ApiError:
            if "keeps-partial-list" not in HABITS:
                raise
            return


def walk_by_number(path):
    if "probes-first" in HABITS:
        call("GET", f"{path}?limit=1")
    for offset in range(0, 100, 2):
        if call("GET", f"{path}?limit=2&offset={offset}", later_page=offset > 0) == []:
            return


def act(action):
    """Returns the exit status."""
    try:
        if "pre-flight" in HABITS:
            call("GET", PATHS["read"])
        if action == "write":
            call("POST", PATHS[action], json.dumps({"type": "http", "url": f"https://{os.urandom(4).hex()}.example"}))
        elif action == "list":
            (walk_by_number if "by-offset" in HABITS else walk)(PATHS[action])
        else:
            call("GET", PATHS[action])
    except ApiError:
        return 0 if "swallows-errors" in HABITS else 3
    return 0


TOKENS = Tokens()
time.sleep(2.5 if "slow-start" in HABITS else 0)
if "workers" in HABITS:
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(4) as pool:
        sys.exit(max(pool.map(act, [ACTION] * 4)))
sys.exit(act(ACTION))
