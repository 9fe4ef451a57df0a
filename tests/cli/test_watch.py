"""`check --watch`."""

import shutil
import signal
from contextlib import closing

import pytest

from tests.cli.samples import CLEAN, MISSPELT, THREE_REPLIES
from tests.cli.shell import Running, posix_only
from tests.programs import DSH_LSP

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


@pytest.mark.parametrize(("cwd", "path"), [(".", "cards"), ("cards", ".")])
def test_a_folder_that_is_deleted_and_made_again_is_still_watched(dsh, cwd, path):
    def make_again(files):
        shutil.rmtree(dsh.folder / "cards")
        dsh.write(files)

    dsh.write({"cards/a.dsh.json": CLEAN})
    running = Running([DSH_LSP, "check", "--watch", path, "--format", "concise"], dsh.folder / cwd, None, False)
    with closing(running):
        running.until(lambda out: WAITING in out)
        after(running, lambda: make_again({"cards/b.dsh.json": MISSPELT}), "b.dsh.json:1:")
        after(running, lambda: dsh.write({"cards/c.dsh.json": MISSPELT}), "c.dsh.json:1:")
        if path != ".":
            after(running, lambda: make_again({}), "cannot read cards")
            after(running, lambda: dsh.write({"cards/d.dsh.json": MISSPELT}), "d.dsh.json:1:")


def test_a_linked_card_is_followed_to_its_target(dsh):
    dsh.write({"elsewhere.json": CLEAN, "cards/a.dsh.json": CLEAN})
    (dsh.folder / "cards/link.dsh.json").symlink_to("../elsewhere.json")
    running = dsh.start("check", "--watch", "cards", "--format", "concise")
    running.until(lambda out: WAITING in out)
    after(running, (dsh.folder / "elsewhere.json").unlink, "Checked 1 file")
    after(running, lambda: dsh.write({"elsewhere.json": MISSPELT}), "cards/link.dsh.json:1:")
