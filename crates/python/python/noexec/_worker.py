"""How a worker is started."""

import os
import sys

from ._errors import SandboxError, make

# The worker is this interpreter with only the extension loaded, so the wheel needs no second binary. It first
# closes whatever the host left inheritable.
_BOOT = (
    "import os, sys; os.closerange(3, max(map(int, os.listdir('/proc/self/fd'))) + 1); "
    "sys.path.append(sys.argv[1]); from noexec._native import serve; "
    "serve(int(sys.argv[2]), int(sys.argv[3])); os._exit(0)"
)
_PACKAGE_PARENT = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))


def command(address_space: int) -> tuple[str, list[str]]:
    """The program and its arguments, for a child of this process."""
    # A frozen program's executable is the application, which would start again.
    if not sys.executable or getattr(sys, "frozen", False):
        message = "cannot start a worker: `sys.executable` is not a Python interpreter in this program"
        raise make(SandboxError, "sandbox", message)
    return sys.executable, ["-I", "-S", "-c", _BOOT, _PACKAGE_PARENT, str(os.getpid()), str(address_space)]
