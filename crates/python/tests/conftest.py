import signal
import sys

import pytest

import noexec

# A shell's background job starts with Ctrl-C ignored, and the tests that send it would never end.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="module", params=["in process", "in a Sandbox"])
def sandbox(request):
    """None, and then a Sandbox."""
    if request.param == "in process":
        yield None
    elif sys.platform != "linux":
        pytest.skip("confinement needs Linux")
    else:
        with noexec.Sandbox(2) as sandbox:
            yield sandbox


@pytest.fixture(scope="module")
def api(sandbox):
    """Each thing that has `evaluate` and `run`: a test that uses it holds for both."""
    return sandbox or noexec
