"""The `warcouncil` command."""

import signal
import sys

from . import _native


def main() -> int:
    # Python's own handler would only note Ctrl-C, until the program had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run_command_line(["warcouncil", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
