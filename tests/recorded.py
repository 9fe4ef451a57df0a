"""Access to the results recorded from the real hosts, and to the model-written sample cards."""

import json
from pathlib import Path

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"
DRAFTS = sorted((DATA / "cards" / "drafts").glob("*.dsh.json"))
# For measuring only: a fix that is written to mend one of these spoils the measure.
UNSEEN_DRAFTS = sorted((DATA / "cards" / "unseen").glob("*.dsh.json"))
ACCEPTED = sorted((DATA / "cards" / "accepted").glob("*.dsh.json"))
PROMPTED = sorted((DATA / "cards" / "prompted").glob("*.dsh.json"))
WITH_FORMULAS = sorted((DATA / "cards" / "formulas").glob("*.dshx.json"))
RICH = sorted((DATA / "cards" / "rich").glob("*.dshx.json"))
FAULTS = DATA / "faults"
EXAMPLES = sorted((ROOT / "examples").glob("*.dsh.json"))


def cases(name):
    with (DATA / "conformance" / f"{name}.jsonl").open(encoding="utf-8", newline="\n") as lines:
        return [json.loads(line) for line in lines]
