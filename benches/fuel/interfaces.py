"""Measures heavy answers and inputs through every interface, for `cargo bench --bench fuel -- interfaces`.

Each request gets a fresh process, whose CPU time and peak resident size include those of a Sandbox's worker.
"""

import argparse
import bisect
import json
import multiprocessing
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import IO, NamedTuple

ROOT = Path(__file__).resolve().parents[2]
SOURCE_BYTES = 1 << 20
BALLAST = "ballast = [0] * 4_000_000\n"
# The allocator keeps these after the run, where it gives one large block back.
SMALL_OBJECTS = "ballast = [b'a' * 4000 for _ in range(15_500)]\n"
COLLIDING = "i * (2**61 - 1)"


class Case(NamedTuple):
    code: str
    # Repeated before the code, up to the source limit.
    padding: str = ""
    inputs: Callable[[], dict[str, object]] = dict


def large_inputs() -> dict[str, object]:
    return {"x": [0] * 1_700_000, "y": "a" * 10_000_000}


ANSWERS = {
    "a million ints": "list(range(1_000_000))",
    "50,000 dicts": "[{'id': i, 'name': f'row {i}', 'score': i / 8} for i in range(50_000)]",
    "a set of 600,000 ints": "set(range(600_000))",
    "a dict of 450,000 ints": "{i: i for i in range(450_000)}",
    "most items": "[[0] * 5000] * 550",
    "most lists": "[[[0]] * 1000] * 430",
    "most sets": "[[{1, 2, 3, 4, 5}] * 700] * 165",
    "most dicts": "[[{'a': {'a': {'a': 1}}}] * 1000] * 100",
    "most strs": "[['ab'] * 1000] * 850",
    "most floats": "[[0.5] * 1000] * 1500",
    "most bytes": "[[b''] * 1000] * 470",
    "wide text": "['😀' + 'a' * 6_000_000]",
    "wide scalar": "'😀' + 'a' * 8_000_000",
    "escapes": "print('\\0' * 8_000_000)",
    "all the fuel": "sum(range(10**15))",
    "long ints": "[7 ** 5000] * 1900",
    "most collisions": f"[{{{COLLIDING} for i in range(300)}}] * 70",
    "too many sets": "[[{1, 2, 3, 4, 5}] * 700] * 690",
    "too many dicts": "[[{'a': {'a': {'a': 1}}}] * 1000] * 300",
    "colliding ranges": f"{{range(2 + {COLLIDING}) for i in range(30_000)}}",
    "colliding ints": f"[{{{COLLIDING} for i in range(3000)}}] * 100",
}
CASES = {name: Case(code) for name, code in ANSWERS.items()}
for name in ("most items", "most sets", "most floats"):
    for padding in ("if 0:0\n", "0<1\n", "a=1;"):
        CASES[f"source of {padding.strip()}, heap, {name}"] = Case(SMALL_OBJECTS + ANSWERS[name], padding)
CASES |= {
    "source, heap in one block, most items": Case(BALLAST + ANSWERS["most items"], "0<1\n"),
    "input of ints": Case("x", inputs=lambda: {"x": [0] * 2_000_000}),
    "input of most items": Case("0", inputs=lambda: {"x": [0] * 4_100_000}),
    "input of text": Case("len(x)", inputs=lambda: {"x": "a" * 15_000_000}),
    "input of lists": Case("len(x)", inputs=lambda: {"x": [[0]] * 500_000}),
    "many inputs": Case("x0", inputs=lambda: {f"x{i}": i for i in range(150_000)}),
    "input, source, heap, most items": Case(SMALL_OBJECTS + ANSWERS["most items"], "0<1\n", large_inputs),
    "input, source, heap, most sets": Case(SMALL_OBJECTS + ANSWERS["most sets"], "0<1\n", large_inputs),
}

PYTHON = """
import json, sys, noexec
request = json.load(sys.stdin)
host = noexec.Sandbox(1) if sys.argv[1] == "Sandbox" else noexec
try:
    answer = getattr(host, sys.argv[2])(**request)
    error = answer.get("error") if sys.argv[2] == "run" else None
except noexec.Error as raised:
    error = {"diagnostics": raised.diagnostics}
print(json.dumps(error, separators=(",", ":")))
if host is not noexec:
    host.close()
"""
JAVASCRIPT = """
import { readFileSync } from "node:fs";
const noexec = await import(process.argv[1]);
await noexec.init?.();
const { code, ...options } = JSON.parse(readFileSync(0, "utf8"));
let error;
try {
  error = noexec[process.argv[2]](code, options)?.error;
} catch (raised) {
  if (!raised.diagnostics) throw raised;
  error = { diagnostics: raised.diagnostics };
}
console.log(JSON.stringify(error ?? null));
"""
HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "fuel", "version": "1"}}
VERDICT = re.compile(rb'"(?:diagnostics":\[\{"code|verdict)":"([\w-]+)"')


def commands(args: argparse.Namespace, folder: Path) -> dict[str, list[str]]:
    files = ["--file", str(folder / "code"), "--inputs", str(folder / "inputs")]
    found = {
        "Rust": [args.bench, "child"],
        "eval": [args.command, "eval", "--json", "--profile=script", *files],
        "batch": [args.command, "batch"],
        "MCP": [args.command, "mcp", "--profile=script"],
    }
    for function in ("evaluate", "run"):
        for host in ("Python", "Sandbox"):
            found[f"{host}.{function}"] = [args.python, "-c", PYTHON, host, function]
        found[f"JavaScript.{function}"] = ["node", "--input-type=module", "-e", JAVASCRIPT, args.js, function]
    return {name: found[name] for name in sorted(found) if re.search(args.through, name)}


def padded(code: str, padding: str, command: str) -> str:
    """The longest such source that is within the fixed bounds, to 2%."""
    most = (SOURCE_BYTES - len(code.encode())) // len(padding)
    sources = [padding * (most * fiftieths // 50) + code for fiftieths in range(51)]

    def is_refused(source: str) -> bool:
        check = subprocess.run(
            [command, "check", "--profile=script"], input=source.encode(), capture_output=True
        )
        return check.returncode != 0

    return sources[bisect.bisect(sources, False, key=is_refused) - 1]


def write_files(name: str, folder: Path, command: str) -> None:
    code, padding, make_inputs = CASES[name]
    if padding:
        code = padded(code, padding, command)
    arguments = {"code": code, "inputs": make_inputs()}
    messages: list[dict[str, object]] = [
        {"id": 1, "method": "initialize", "params": HELLO},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "evaluate", "arguments": arguments}},
    ]
    files: dict[str, list[object]] = {
        "inputs": [arguments["inputs"]],
        "request": [{**arguments, "profile": "script"}],
        "messages": [{"jsonrpc": "2.0", **message} for message in messages],
    }
    (folder / "code").write_text(code, "utf-8")
    for file, lines in files.items():
        (folder / file).write_text("".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines))


def read_verdict(output: IO[bytes], lines: int) -> str:
    verdict = None
    while lines and (piece := output.readline(1 << 16)):
        verdict = verdict or VERDICT.search(piece)
        lines -= piece.endswith(b"\n")
    return "NO ANSWER" if lines else verdict[1].decode() if verdict else "ok"


def measure(interface: str, command: list[str], folder: Path) -> tuple[float, int, str]:
    """Seconds, MiB and the verdict."""
    if interface == "MCP":
        child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert child.stdin and child.stdout
        # The server needs its input open until it has answered.
        with child.stdin, (folder / "messages").open("rb") as messages:
            shutil.copyfileobj(messages, child.stdin)
            child.stdin.flush()
            verdict = read_verdict(child.stdout, 2)
    else:
        with (folder / "request").open("rb") as request:
            child = subprocess.Popen(command, stdin=request, stdout=subprocess.PIPE)
        assert child.stdout
        verdict = read_verdict(child.stdout, 1)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss >> 10, verdict


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bench", help="the executable of benches/fuel.rs")
    parser.add_argument("parts", nargs="*", help="run only the cases whose names hold one of these")
    parser.add_argument("--through", default="", help="a pattern that chooses interfaces")
    parser.add_argument("--command", default=str(ROOT / "target/release/noexec"))
    parser.add_argument("--python", default=sys.executable, help="a Python that has noexec installed")
    parser.add_argument("--js", default=str(ROOT / "crates/wasm/pkg/node.js"), help="the built module")
    args = parser.parse_args()
    worst: dict[str, tuple[float, int]] = {}
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for name in (name for name in CASES if any(part in name for part in args.parts or [""])):
            # A child's peak size starts at its parent's, so this process must never hold a request.
            writer = multiprocessing.Process(target=write_files, args=(name, folder, args.command))
            writer.start()
            writer.join()
            for interface, command in commands(args, folder).items():
                seconds, mib, verdict = measure(interface, command, folder)
                print(f"{seconds:5.2f} s {mib:4} MiB {verdict:9} {interface:19} {name}", flush=True)
                longest, most = worst.get(interface, (0, 0))
                worst[interface] = max(longest, seconds), max(most, mib)
    for interface, (longest, most) in worst.items():
        print(f"{interface}: at most {longest:.2f} s and {most} MiB")


if __name__ == "__main__":
    main()
