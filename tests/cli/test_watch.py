"""`check --watch`."""

import signal

from tests.cli.samples import CLEAN, MISSPELT, THREE_REPLIES
from tests.cli.shell import posix_only

pytestmark = posix_only
WAITING = "Watching for changes"


def after(running, change, expected):
    """Makes the change, and waits for a whole run that prints this."""
    start = len(running.output)
    change()
    running.until(lambda out: WAITING in out[start:].partition(expected)[2])


def test_a_folder_is_checked_again_after_each_kind_of_change(dsh):
    dsh.write({"cards/a.dsh.json": CLEAN})
    running = dsh.start("check", "--watch", "cards", "--format", "concise")
    running.until(lambda out: WAITING in out)
    after(running, lambda: dsh.write({"cards/new/b.dsh.json": MISSPELT}), "cards/new/b.dsh.json:1:")
    after(running, lambda: (dsh.folder / "cards/new").rename(dsh.folder / "away"), "Checked 1 file: no findings")
    after(running, lambda: dsh.write({"dsh-lsp.toml": "includ = []"}), "there is no setting `includ`")
    after(running, lambda: dsh.write({"dsh-lsp.toml": "include = ['*.card']"}), "Checked 1 file: no findings")
    after(running, lambda: dsh.write({"cards/c.card": MISSPELT}), "cards/c.card:1:")
    running.process.send_signal(signal.SIGINT)
    assert running.finish() == 130
    assert running.output.endswith("Press Ctrl+C to stop.\n")


def test_a_file_is_followed_through_replacement_and_so_is_the_host_config(dsh):
    dsh.write({"a.json": MISSPELT, "saved": THREE_REPLIES, "dsh-lsp.toml": "host-config = 'h.yml'", "h.yml": ""})
    running = dsh.start("check", "--watch", "a.json", terminal=True)
    running.until(lambda out: WAITING in out)
    after(running, (dsh.folder / "a.json").unlink, "cannot read a.json")
    after(running, lambda: (dsh.folder / "saved").replace(dsh.folder / "a.json"), "no findings")
    after(running, lambda: dsh.write({"h.yml": "- {id: hook-followup, config: {max_replies: 1}}"}), "wrong-length")
    assert running.output.count("\x1b[2J") >= running.output.count(WAITING)
