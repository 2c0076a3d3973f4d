"""The `noexec` command that the wheel installs."""

import json
import signal
import subprocess
import sys

import pytest

import noexec
from support import COMMAND, FOREVER, linux_only, wait_until_busy


def call(*command, text=""):
    done = subprocess.run(command, input=text, capture_output=True, text=True, timeout=60)
    return done.returncode, done.stdout


@pytest.mark.parametrize("command", [[COMMAND], [sys.executable, "-m", "noexec"]], ids=["script", "module"])
def test_output_and_exit_codes(command):
    assert call(*command, "eval", "result = 1 + 1") == (0, "2\n")
    assert call(*command, "eval", "import os") == (3, "")
    assert call(*command, "--version") == (0, f"noexec {noexec.__version__}\n")


@linux_only
def test_a_confined_batch_ends_cleanly():
    status, output = call(COMMAND, "batch", "--confine", text='{"code": "6 * 7"}\n')
    assert (status, json.loads(output)["value"]) == (0, 42)


@linux_only
def test_ctrl_c_ends_it():
    def as_at_a_terminal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    pipe = subprocess.PIPE
    with subprocess.Popen([COMMAND, "batch"], stdin=pipe, stderr=pipe, preexec_fn=as_at_a_terminal) as batch:
        batch.stdin.write(json.dumps(FOREVER).encode() + b"\n")
        batch.stdin.flush()
        wait_until_busy(batch.pid)
        wait_until_busy(batch.pid)
        batch.send_signal(signal.SIGINT)
        assert (batch.wait(60), batch.stderr.read()) == (-signal.SIGINT, b"")
