"""Fixes for a link's, an image's or a board's address."""

import re

from dsh_lsp.compiler.facts import BadAddress, InsecureImage
from dsh_lsp.compiler.urls import HTTP_PREFIX
from dsh_lsp.fixes.scene import Advice, Scene
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.fixes import Fix, SetValue, safe_fix, unsafe_fix
from dsh_lsp.syntax.javascript import trim

_HOST_AND_PATH = re.compile(r"(?://)?[\w-]+(?:\.[\w-]+)+(?:/|(?<=\.com|\.org|\.net)$|(?<=\.cn|\.io)$)|www\.")


def bad_address(finding: Finding, fact: BadAddress, scene: Scene) -> Advice | Fix:
    address, path = fact.address, finding.path
    if address != trim(address) and (HTTP_PREFIX.match(trim(address)) or trim(address).startswith("/")):
        return safe_fix("remove the blanks around it", SetValue(path, trim(address)))
    if _HOST_AND_PATH.match(address):
        return unsafe_fix("add `https://`", SetValue(path, "https://" + address.removeprefix("//")))
    return Advice("an address cannot be an expression" if "{" in address else "files and other schemes are refused")


def insecure_image(finding: Finding, fact: InsecureImage, scene: Scene) -> Fix:
    return unsafe_fix("use https", SetValue(finding.path, "https" + fact.address[len("http") :]))
