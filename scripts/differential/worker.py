"""Conversations in JSON Lines with a child process: noexec, or CPython."""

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
        return self.ask_all([request])[0]

    def ask_all(self, requests: list[Json]) -> list[Json | None]:
        """Sending many at once saves waking each process for every line."""
        lines = [json.dumps(request).encode() + b"\n" for request in requests]
        answers: list[Json | None] = []
        while len(answers) < len(lines):
            answers += map(json.loads, self.exchange(lines[len(answers) :]))
            if len(answers) < len(lines):
                answers.append(None)
                self.close()
                self.process = self.start()
        return answers

    def exchange(self, lines: list[bytes]) -> list[bytes]:
        """One line for each that is sent, up to where the child dies or hangs."""
        assert self.process.stdin and self.process.stdout
        pipe_in, pipe_out = self.process.stdin.fileno(), self.process.stdout.fileno()
        os.set_blocking(pipe_in, False)
        unsent, received, awaited = memoryview(b"".join(lines)), bytearray(), len(lines)
        while awaited > 0:
            readable, writable, _ = select.select(
                [pipe_out], [pipe_in] if unsent else [], [], PATIENCE_SECONDS
            )
            if writable:
                try:
                    unsent = unsent[os.write(pipe_in, unsent) :]
                except BrokenPipeError:
                    unsent = unsent[:0]
            elif readable and (chunk := os.read(pipe_out, 1 << 16)):
                received += chunk
                awaited -= chunk.count(b"\n")
            else:
                break
        return bytes(received).split(b"\n")[:-1]

    def close(self) -> None:
        self.process.kill()
        self.process.communicate()


def cpython(seconds: float) -> Worker:
    """This interpreter as the oracle, with so much CPU time for each program."""
    script = Path(__file__).with_name("oracle.py")
    return Worker([sys.executable, "-S", str(script), str(seconds)], os.environ | {"PYTHONHASHSEED": "0"})
