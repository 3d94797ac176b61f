"""mockapi check hosttracker -- python examples/check/hosttracker_sdk.py"""

import os
import sys

from hosttracker import HostTracker, HostTrackerError

client = HostTracker(base_url=os.environ["MOCKAPI_URL"], token=os.environ["MOCKAPI_TOKEN"])
actions = {
    "read": client.account.get_account,
    "write": lambda: client.monitors.create_monitor(body={"type": "http", "url": "https://new.example.org"}),
    "list": lambda: list(client.paginate(client.monitors.list_monitor)),
}
try:
    actions[os.environ["MOCKAPI_ACTION"]]()
except HostTrackerError as error:
    print(error)
    sys.exit(3)
