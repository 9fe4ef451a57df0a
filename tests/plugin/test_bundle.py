"""The bundle's tarball, and its Python in Pyodide beside CPython."""

import json
import tarfile

import pytest

from dsh_lsp.plugin.requests import reply_to
from tests.plugin.driver import ask, request_for, requests_for, unpacked
from tests.recorded import DRAFTS, RICH

pytestmark = pytest.mark.xdist_group("plugin-bundle")

ADDRESSES = (
    "https://例子.example/a.png",
    "https://0x7f.1/",
    "https://[::ffff:10.0.0.1]/",
    "https://xn--a/",
    "https://a b",
)
SLIDER = {"kind": "slider", "id": "n", "label": "N", "min": 1, "max": 1900, "initial": 1900}


def card(*nodes, **spec):
    return request_for({"spec": {"title": "T", **spec, "controls": list(nodes)}})


def showing(formula, **spec):
    return card(SLIDER, {"kind": "text", "text": f"{{= {formula} }}"}, **spec)


REQUESTS = [
    *requests_for(RICH[::2] + DRAFTS[::4]),
    *(card({"kind": "image", "src": address}) for address in ADDRESSES),
    card(SLIDER | {"id": "月薪", "label": "😀 \ud800"}),
    showing("down(n)", let={"down(k)": "k == 0 ? 0 : 1 + down(k - 1)"}),
    showing("endless(n)", let={"endless(k)": "sum(endless(j + k) for j in [1])"}),
    showing("-" * 400 + "n"),
    showing("(" * 500 + "n" + ")" * 500),
]


@pytest.fixture(scope="module")
def run(bundle, tmp_path_factory):
    slow = showing("sum(i * j for i in seq(1, 300) for j in seq(1, 300))") | {"timeoutMs": 1}
    return ask([*REQUESTS, slow, REQUESTS[0]], bundle=unpacked(bundle, tmp_path_factory.mktemp("unpacked")))


def test_the_tarball_has_no_native_code_no_script_and_nothing_to_fetch(bundle):
    with tarfile.open(bundle) as archive:
        manifest = json.load(archive.extractfile("package/package.json"))
        starts = {archive.extractfile(member).read(4) for member in archive if member.isfile()}
    assert "scripts" not in manifest
    assert list(manifest["dependencies"]) == manifest["bundleDependencies"]
    assert not starts & {b"\x7fELF", b"MZ\x90\x00", b"\xcf\xfa\xed\xfe"}


def test_pyodide_answers_as_cpython_does(run):
    for request, reply in zip(REQUESTS, run["replies"], strict=False):
        assert json.dumps(reply["answer"]) == json.dumps(json.loads(reply_to(json.dumps(request)))["answer"])


def test_a_slow_answer_ends_the_worker_and_the_next_call_starts_another(run):
    first, *_, slow, again = (reply["answer"] for reply in run["replies"])
    assert (slow, again) == (None, first)
    assert run["warnings"] == ["Python did not answer in 1 ms"]
