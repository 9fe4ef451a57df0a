"""The host's rules for links and images. Nothing is ever resolved or fetched."""

import re
from collections.abc import Sequence

from dsh_lsp.model.findings import Finding, Rule, example
from dsh_lsp.model.fixes import Fix, SetValue, safe_fix, unsafe_fix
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
)


def check_url(url: str, path: JsonPath, is_image: bool, settings: Settings) -> Finding | None:
    from ada_url import URL  # Most cards have no address.

    if not HTTP_PREFIX.match(url):
        help, fix = _with_scheme(url, path)
        return INVALID_URL.at(path, "the address must start with `http://` or `https://`", help, fix)
    try:
        parsed = URL(re.sub("[\ud800-\udfff]", "\ufffd", url))  # As a browser reads a lone surrogate.
    except ValueError:
        help = "an address cannot hold an expression" if "{" in url else "check its host name and port"
        return INVALID_URL.at(path, f"{code(url)} is not an address that a browser can read", help)
    if not is_image:
        return None
    host = parsed.hostname
    if _is_private(host):
        return BLOCKED_IMAGE.at(path, f"{code(host)} is a private address", "put the image on a public host")
    if parsed.protocol == "http:" and not settings.allow_http_images:
        fix = unsafe_fix("use https", SetValue(path, "https" + url[4:]))
        return BLOCKED_IMAGE.at(path, "an image must be https", "use https, or set `allow-http-images`", fix)
    allowed = _allowed_hosts(settings.image_hosts)
    if allowed and not any(_is_within(host, entry) for entry in allowed):
        return BLOCKED_IMAGE.at(path, f"{code(host)} is not in `image-hosts`", f"use {codes(allowed)}")
    return None


def _with_scheme(url: str, path: JsonPath) -> tuple[str, Fix | None]:
    if HTTP_PREFIX.match(trim(url)):
        return "remove the blanks round it", safe_fix("remove the blanks", SetValue(path, trim(url)))
    if re.match(r"(?://)?[\w-]+(?:\.[\w-]+)+/|www\.", url):
        return "add `https://`", unsafe_fix("add `https://`", SetValue(path, "https://" + url.removeprefix("//")))
    return "an address cannot be an expression" if "{" in url else "files, data and other schemes are refused", None


def _allowed_hosts(entries: Sequence[str]) -> list[str]:
    # The host takes an IPv6 address with or without its brackets.
    names = [trim(entry).lower().removeprefix(".") for entry in entries if trim(entry)]
    return [f"[{name}]" if name.count(":") > 1 and not name.startswith("[") else name for name in names]


def _is_within(host: str, domain: str) -> bool:
    return bool(domain) and (host == domain or host.endswith("." + domain))


def _is_private(host: str) -> bool:
    from ipaddress import ip_address, ip_network

    host = host.rstrip(".")
    try:
        address = ip_address(host.strip("[]"))
    except ValueError:
        return _is_within(host, "localhost") or _is_within(host, "local")
    address = getattr(address, "ipv4_mapped", None) or address
    return any(address in ip_network(network) for network in _PRIVATE_NETWORKS)
