"""The `noexec` command."""

import os
import signal
import sys

from . import _native


def main() -> None:
    # Python's handler only sets a flag, which native code never reads.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # After `--confine`, the system calls of Python's own shutdown are forbidden.
    os._exit(_native.main(["noexec", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
