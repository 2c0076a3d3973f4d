"""Conversations in JSON Lines with a child process: noexec, or CPython."""

import contextlib
import json
import os
import select
import subprocess
import sys
from pathlib import Path
from typing import Any

Json = dict[str, Any]
PATIENCE_SECONDS = 60


class Worker:
    """A child that answers one line with one line. It is replaced when it dies or hangs."""

    def __init__(self, command: list[str], environment: dict[str, str] | None = None) -> None:
        self.command = command
        self.environment = environment
        self.process = self.start()

    def start(self) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            self.command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=self.environment
        )

    def ask(self, request: Json) -> Json | None:
        """The answer, or None if the child gave none."""
        pipe_in, pipe_out = self.process.stdin, self.process.stdout
        assert pipe_in and pipe_out
        with contextlib.suppress(BrokenPipeError):
            pipe_in.write(json.dumps(request).encode() + b"\n")
            pipe_in.flush()
        line = pipe_out.readline() if select.select([pipe_out], [], [], PATIENCE_SECONDS)[0] else b""
        if line.endswith(b"\n"):
            answer: Json = json.loads(line)
            return answer
        self.close()
        self.process = self.start()
        return None

    def close(self) -> None:
        self.process.kill()
        self.process.communicate()


def cpython(seconds: float) -> Worker:
    """This interpreter as the oracle, with so much CPU time for each program."""
    script = Path(__file__).with_name("oracle.py")
    return Worker([sys.executable, "-S", str(script), str(seconds)], os.environ | {"PYTHONHASHSEED": "0"})
