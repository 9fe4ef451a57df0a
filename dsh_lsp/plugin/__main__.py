"""The plugin's child process: answers each line of standard input with a line, until DSH ends."""

import signal
import sys

from dsh_lsp.plugin.requests import reply_to


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C in DSH's terminal reaches us too, and need not end DSH.
    for line in sys.stdin.buffer:
        # The first line break ends whatever else has printed, such as a site customisation.
        sys.stdout.buffer.write(f"\n{reply_to(line.decode())}\n".encode())
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
