"""The host's rules for links and images. Nothing is ever resolved or fetched."""

import re
from collections.abc import Sequence

from dsh_lsp.compiler.facts import BadAddress, InsecureImage
from dsh_lsp.model.findings import Finding, Rule, example
from dsh_lsp.model.places import JsonPath
from dsh_lsp.model.settings import Settings
from dsh_lsp.model.wording import code, codes
from dsh_lsp.syntax.javascript import trim

INVALID_URL = Rule(
    "invalid-url",
    "error",
    "A link or image address does not start with `http://` or `https://`, or a browser could not parse it.",
    wrong=example('{"kind": "link", "href": "example.com/docs", "text": "Docs"}'),
    right=example('{"kind": "link", "href": "https://example.com/docs", "text": "Docs"}'),
)
BLOCKED_IMAGE = Rule(
    "blocked-image",
    "error",
    """An image is on a host that the policy refuses.

    Images must be https unless `allow-http-images` is set, within `image-hosts` where that is not empty, and never on
    a private address. Three private forms that the host overlooks are refused as well: a trailing dot (`localhost.`),
    a private IPv4 address mapped into IPv6, and fc00::/7.""",
    wrong=example('{"kind": "image", "src": "https://192.168.1.5/chart.png"}'),
    right=example('{"kind": "image", "src": "https://example.com/chart.png"}'),
)

HTTP_PREFIX = re.compile("https?://", re.IGNORECASE | re.ASCII)
_PRIVATE_NETWORKS = (
    *("0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12", "192.168.0.0/16"),
    *("::/127", "fe80::/10", "fc00::/7"),
    "fe8::/14",  # The host's test for fe80::/10 also matches a first group of three digits.
)


def check_url(url: str, path: JsonPath, is_image: bool, settings: Settings) -> Finding | None:
    from ada_url import URL  # Most cards have no address.

    if not HTTP_PREFIX.match(url):
        return INVALID_URL.at(path, "the address must start with `http://` or `https://`", fact=BadAddress(url))
    try:
        parsed = URL(re.sub("[\ud800-\udfff]", "\ufffd", url))  # A browser reads a lone surrogate as U+FFFD.
        host = parsed.hostname.strip("[]")
        _require_valid_punycode(host)
    except ValueError:
        help = "an address cannot hold an expression" if "{" in url else "check its host name and port"
        return INVALID_URL.at(path, f"{code(url)} is not an address that a browser can read", help)
    if not is_image:
        return None
    if _is_private(host):
        return BLOCKED_IMAGE.at(path, f"{code(host)} is a private address", "put the image on a public host")
    if parsed.protocol == "http:" and not settings.allow_http_images:
        help = "use https, or set `allow-http-images`"
        return BLOCKED_IMAGE.at(path, "an image must be https", help, fact=InsecureImage(url))
    allowed = _allowed_hosts(settings.image_hosts)
    if allowed and not any(_is_within(host, entry) for entry in allowed):
        return BLOCKED_IMAGE.at(path, f"{code(host)} is not in `image-hosts`", f"use {codes(allowed)}")
    return None


def _require_valid_punycode(host: str) -> None:
    """Node refuses a bad `xn--` label, but newer versions of ada check one only in a name that is not all ASCII."""
    from ada_url import URL

    for label in host.split("."):
        if label.startswith("xn--"):
            URL(f"https://é.{label}.com")


def _allowed_hosts(entries: Sequence[str]) -> list[str]:
    names = [trim(entry).lower() for entry in entries if trim(entry)]
    return [(name[1:-1] if name[0] + name[-1] == "[]" else name).removeprefix(".") for name in names]


def _is_within(host: str, domain: str) -> bool:
    return bool(domain) and (host == domain or host.endswith("." + domain))


def _is_private(host: str) -> bool:
    from ipaddress import ip_address, ip_network

    host = host.rstrip(".")
    try:
        address = ip_address(host)
    except ValueError:
        return _is_within(host, "localhost") or _is_within(host, "local")
    address = getattr(address, "ipv4_mapped", None) or address
    return any(address in ip_network(network) for network in _PRIVATE_NETWORKS)
