"""mockapi check newsfeed -- python examples/check/requests_retry.py"""

import os
import sys

import requests
from urllib3 import Retry

session = requests.Session()
session.headers["Authorization"] = f"Bearer {os.environ['MOCKAPI_TOKEN']}"
retry = Retry(total=3, backoff_factor=0.5, status_forcelist=[429, 500, 502, 503])
session.mount("http://", requests.adapters.HTTPAdapter(max_retries=retry))


def get(path, **params):
    response = session.get(os.environ["MOCKAPI_URL"] + path, params=params, timeout=5)
    response.raise_for_status()
    return response.json()


try:
    if os.environ["MOCKAPI_ACTION"] == "read":
        get("/api/v1/brief")
    else:
        page = get("/api/v1/stories")
        while page["next_cursor"]:
            page = get("/api/v1/stories", cursor=page["next_cursor"])
except (requests.HTTPError, requests.ConnectionError, requests.exceptions.RetryError) as error:
    print(error)
    sys.exit(3)
