"""Helpers that several test files share."""

import os
import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]
COMMAND = str(Path(sys.executable).with_name("noexec"))
# Runs until it is stopped from outside.
FOREVER = {"code": "while True: pass", "profile": "script", "limits": {"fuel": 2**62}}

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")
needs_jail = pytest.mark.skipif(
    not shutil.which("bwrap") and "NOEXEC_REQUIRE_JAIL" not in os.environ, reason="the jail needs bubblewrap"
)


def on_small_stack(work):
    before = threading.stack_size(256 << 10)
    try:
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(work).result()
    finally:
        threading.stack_size(before)


def nested(depth, wrap=lambda inner: [inner]):
    value = 0
    for _ in range(depth):
        value = wrap(value)
    return value


def depth_of(value):
    depth = 0
    while value != 0:
        (value,) = value.values() if isinstance(value, dict) else value
        depth += 1
    return depth


def codes(diagnostics):
    return [diagnostic["code"] for diagnostic in diagnostics]


def python(source):
    """What a new interpreter prints for `source`."""
    done = subprocess.run([sys.executable, "-c", source], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.005)
    return found


def status(pid):
    """The fields of /proc/PID/stat from the state on, or None if there is no such process."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except (FileNotFoundError, ProcessLookupError):
        return None


def children(parent=None):
    """The ids of a process's children, zombies included."""
    parent = str(parent or os.getpid())
    pids = (int(name) for name in os.listdir("/proc") if name.isdigit())
    return {pid for pid in pids if (status(pid) or [0, 0])[1] == parent}


def wait_until_busy(pid):
    """Waits for a process to use a tenth of a second more of processor time."""
    start = int(status(pid)[11])
    wait_until(lambda: int(status(pid)[11]) >= start + os.sysconf("SC_CLK_TCK") // 10)
