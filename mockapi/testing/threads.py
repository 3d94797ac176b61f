"""Which threads are the test's, and whether they have all come to rest."""

import os
import re
import threading
import time
from collections.abc import Callable, Set
from pathlib import Path

TASKS = Path("/proc/self/task")
ACTIVITY = re.compile(rb"^State:\s+(\w)|ctxt_switches:\s+(\d+)", re.MULTILINE)
POOLS_OF_DAEMONS = ("anyio.", "multiprocessing.dummy")
SETTLING, IDLE_SHARE = 0.005, 0.02


class Threads:
    def __init__(self) -> None:
        self._owner, self._process = threading.current_thread(), os.getpid()
        self._kernel_tells = (TASKS / str(threading.get_native_id())).exists()

    def is_worker(self, thread: threading.Thread | None = None) -> bool:
        """A daemon is background, such as a heartbeat, whose sleeps would spin the clock."""
        thread = thread or threading.current_thread()
        works = thread is self._owner or not thread.daemon or type(thread).__module__.startswith(POOLS_OF_DAEMONS)
        return works and os.getpid() == self._process

    def at_rest(self, parked: Set[object], expecting: Callable[[], bool]) -> bool:
        """Whether every worker was blocked, and stayed so, at a moment when `expecting` was false."""
        if not self._kernel_tells:
            return self._used_no_processor(parked, expecting)
        # The kernel knows of every kind of lock and queue, and calls a thread runnable from the instant that it is
        # started or woken. One that waits for the GIL is woken by our reading, and its count of switches shows that.
        excused = parked | {it.native_id for it in threading.enumerate() if not self.is_worker(it)}
        before = _blocked(excused)
        return before is not None and not expecting() and _blocked(excused) == before

    def _used_no_processor(self, parked: Set[object], expecting: Callable[[], bool]) -> bool:
        """Without Linux's /proc, the evidence of rest is a few quiet milliseconds."""
        if expecting():
            return False
        if all(it.native_id in parked for it in threading.enumerate() if self.is_worker(it)):
            return True
        before = time.process_time() - time.thread_time()
        time.sleep(SETTLING)
        return not expecting() and time.process_time() - time.thread_time() - before < SETTLING * IDLE_SHARE


def _blocked(excused: Set[object]) -> dict[str, list[tuple[bytes, bytes]]] | None:
    """How often each thread has been switched to, or None if one of them is not blocked."""
    activity = {}
    for task in TASKS.iterdir():
        if int(task.name) not in excused:
            try:
                activity[task.name] = ACTIVITY.findall((task / "status").read_bytes())
            except OSError:  # it has just ended, which may have woken another
                return None
            if activity[task.name][0][0] != b"S":
                return None
    return activity
