"""One call to the depot through PyGithub, with its usual settings."""

import os
import sys

from github import Auth, Github, GithubException
from requests import RequestException

requester = Github(base_url=os.environ["MOCKAPI_URL"], auth=Auth.Token(os.environ["MOCKAPI_TOKEN"])).requester
try:
    if os.environ["MOCKAPI_ACTION"] == "write":
        requester.requestJsonAndCheck("POST", "/crates", input={"label": "Pears"})
    else:
        requester.requestJsonAndCheck("GET", "/account")
except GithubException, RequestException:
    sys.exit(3)
