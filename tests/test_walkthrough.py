"""The manual's first page, followed as it is written, in both languages."""

import json
import re

import pytest

from tests.cli.shell import Shell, posix_only
from tests.recorded import ROOT

SKILL = ".dsh/skills/take-home-pay"


@posix_only
@pytest.mark.parametrize("page", ["walkthrough.md", "walkthrough.zh-CN.md"])
def test_the_walkthrough_works_as_written(page, tmp_path):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    # Each fence, with the paragraph that leads up to it.
    fences = re.findall(r"([^\n]*)\n\n```(\w+)\n(.*?)```", text, re.DOTALL)
    files = {
        re.search(r"`(\S+\.(json|md))`", lead)[1]: body for lead, tag, body in fences if tag in ("dshx", "markdown")
    }
    preview, check, install = (body.split()[1:] for _, tag, body in fences if tag == "sh")
    [(right, wrong, reported)] = [(*re.findall(r"`(\d+)`", lead), body) for lead, tag, body in fences if tag == "text"]
    assert f"`{SKILL}/`" in text
    (tmp_path / SKILL).parent.mkdir(parents=True)
    dsh = Shell(tmp_path / SKILL)
    dsh.write(files)

    try:
        running = dsh.start(*preview, "--no-open")
        running.until(lambda out: "http://127.0.0.1:" in out)
    finally:
        dsh.close()

    assert dsh(*check).err.strip() == "Checked 2 files: no findings."
    call = json.loads(re.search(r'`(\{"card".*\})`', files["SKILL.md"])[1])
    values = [word for name, value in call["state"].items() for word in ("--set", f"{name}={value}")]
    assert "¥22,410.00" in dsh("run", f"cards/{call['card']}.dshx.json", *values).out

    dsh.write({"tax.dshx.json": files["tax.dshx.json"].replace(right, wrong)})
    failed = dsh(*check)
    assert (failed.status, reported in failed.out) == (1, True)

    (home := tmp_path / "home").mkdir()
    assert dsh(*install, env={"DSH_HOME": str(home)}).status == 0
    assert any(home.iterdir())
