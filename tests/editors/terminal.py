"""A terminal to type into and read from: a tmux server of our own."""

import re
import subprocess

from tests.editors.driving import wait_until
from tests.programs import require


class Terminal:
    def __init__(self, socket, folder, environment):
        self._command = [require("tmux"), "-u", "-f", "/dev/null", "-S", socket]
        self._folder = folder
        self._environment = environment

    def start(self, *command):
        self._tmux("new-session", "-d", "-x", "160", "-y", "30", "-c", self._folder, *command)

    def press(self, *keys):
        self._tmux("send-keys", *keys)

    def screen(self):
        return self._tmux("capture-pane", "-p")

    def wait_for(self, text):
        wait_until(lambda: text in self.screen(), self.screen)

    def wait_for_match(self, pattern):
        return wait_until(lambda: re.search(pattern, self.screen()), self.screen)

    def close(self):
        self._tmux("kill-server")

    def _tmux(self, *arguments):
        command = [*self._command, *arguments]
        return subprocess.run(command, env=self._environment, capture_output=True, encoding="utf-8").stdout
