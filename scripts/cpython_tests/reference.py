"""Gives a file's tests with CPython's verdicts, which are kept between runs."""

import hashlib
import json
import os
import random
import resource
import signal
import sys
import tempfile
import time
import warnings
from dataclasses import asdict
from pathlib import Path
from typing import NoReturn

from cpython_tests.flatten import PRELUDE, Flattened, flat_name
from cpython_tests.slices import Slicer, Test

SECONDS = 3
MEMORY_BYTES = 1 << 30
SELECTION = ("admission", "flatten", "prelude", "reference", "slices", "suites")


def tests_of(directory: Path, file: str, cache: Path) -> list[Test]:
    sources = [Path(__file__).with_name(f"{name}.py").read_text(encoding="utf-8") for name in SELECTION]
    key = hashlib.sha256(repr([sys.version, directory, sources]).encode()).hexdigest()[:16]
    path = cache / key / f"{file}.json"
    if path.exists():
        return [Test(**fields) for fields in json.loads(path.read_bytes())]

    with warnings.catch_warnings(action="ignore"):
        tests = list(Slicer(Flattened(directory, file)).tests())
    with tempfile.TemporaryDirectory() as scratch:
        for test in tests:
            if not test.left_out:
                try_on_cpython(test, scratch)
    path.parent.mkdir(parents=True, exist_ok=True)
    # Another run may be reading the cache.
    draft = path.with_suffix(f".{os.getpid()}")
    draft.write_text(json.dumps([asdict(test) for test in tests]), encoding="utf-8")
    draft.replace(path)
    return tests


def try_on_cpython(test: Test, scratch: str) -> None:
    """In a child, because tests change the state of modules, and a run of noexec starts afresh."""
    reading, writing = os.pipe()
    child = os.fork()
    if child == 0:
        os.chdir(scratch)
        execute(test.code, writing)
    os.close(writing)
    with os.fdopen(reading, encoding="utf-8") as pipe:
        outcome = pipe.read()
    _, status, usage = os.wait4(child, 0)
    test.seconds = usage.ru_utime
    test.left_out = f"fails on CPython in this form: over {SECONDS} s" if status else outcome or None


def execute(code: str, report: int) -> NoReturn:
    try:
        nowhere = os.open(os.devnull, os.O_RDWR)
        for stream in range(3):
            os.dup2(nowhere, stream)
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
        signal.setitimer(signal.ITIMER_PROF, SECONDS)
        signal.alarm(20 * SECONDS)
        warnings.simplefilter("ignore")
        os.environ["TZ"] = "UTC"
        time.tzset()
        random.seed(0)
        main = sys.modules["__main__"] = type(sys)("__main__")
        exec(compile(code, "<test>", "exec"), vars(main))
    except BaseException as error:
        kind = type(error).__name__
        if kind == flat_name(PRELUDE, "SkipTest"):
            outcome = "skipped: CPython's internals, another platform or a large resource"
        else:
            outcome = f"fails on CPython in this form: {kind} {getattr(error, 'name', None) or ''}"
        os.write(report, outcome.strip().encode())
    finally:
        os._exit(0)
