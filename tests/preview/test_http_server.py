import http.client
import os
from urllib.parse import urlsplit

from dsh_lsp.preview.http_server import PreviewServer
from dsh_lsp.preview.media import media_files
from dsh_lsp.preview.view import notice_view
from tests.preview.views import view_of

VIEW = notice_view("first", "a", "a")


def request(url, path="", method="GET", body=None, **headers):
    """The response to a request for a path relative to a preview, sent exactly as written."""
    address = urlsplit(url)
    connection = http.client.HTTPConnection(address.netloc, timeout=10)
    connection.request(method, path if path.startswith("/") else address.path + path, body, headers)
    return connection.getresponse()


def test_a_url_is_on_loopback_and_stable_and_the_root_leads_to_the_newest(server):
    url = server.show("a", VIEW)
    assert urlsplit(url).hostname == "127.0.0.1"
    assert server.show("a", notice_view("second", "a", "a")) == url
    assert b'"second"' in request(url).read()
    newest = server.show("b", VIEW)
    assert request(url, "/").headers["Location"] == urlsplit(newest).path != urlsplit(url).path
    assert [request(url, path).status for path in ("/unknown/", "/unknown/events")] == [404] * 2


def test_other_host_names_are_refused(server):
    url = server.show("a", VIEW)
    port = urlsplit(url).port
    for host in (f"example.com:{port}", "localhost.example.com", "127.0.0.1.example.com", ""):
        assert [request(url, path, Host=host).status for path in ("", "events", "media/1")] == [403] * 3
    assert request(url, Host=f"localhost:{port}").status == 200


def test_only_our_own_page_may_post(server):
    revealed = []
    url = server.show("a", VIEW, on_click=lambda *click: revealed.append(click))
    for headers in ({}, {"Origin": "null"}, {"Origin": "https://example.com"}, {"Origin": "http://127.0.0.1:1"}):
        assert request(url, "reveal", "POST", "/theirs", **headers).status == 403
    origin = f"http://{urlsplit(url).netloc}"
    assert request(url, "reveal", "POST", "", Origin=origin, **{"Content-Length": "-1"}).status == 400
    assert request(url, "reveal", "POST", "/控制".encode(), Origin=origin).status == 204
    assert revealed == [("/控制", 1)]


def test_only_listed_media_is_served(server, tmp_path):
    listed, other = tmp_path / "listed.wav", tmp_path / "other.wav"
    listed.write_bytes(b"0123456789")
    other.write_bytes(b"secret")
    media = {source: f"media/{file.fingerprint}" for source, file in media_files([str(listed), str(other)]).items()}
    url = server.show("a", view_of({"options": [{"kind": "audio", "src": str(listed)}, {"kind": "text"}]}))
    assert request(url, media[str(listed)]).read() == b"0123456789"
    part = request(url, media[str(listed)], Range="bytes=2-4")
    assert (part.status, part.headers["Content-Range"], part.read()) == (206, "bytes 2-4/10", b"234")
    for path in (media[str(other)], f"media/{other}", "media/../../page.py", "media/"):
        assert request(url, path).status == 404, path
    assert request(server.show("b", VIEW), media[str(listed)]).status == 404


def test_media_must_be_a_plain_media_file_within_the_hosts_limit(tmp_path):
    (tmp_path / "notes.txt").write_text("secret")
    (tmp_path / "link.png").symlink_to(tmp_path / "notes.txt")
    (tmp_path / "folder.png").mkdir()
    for name, size in (("limit.png", 25 * 2**20), ("huge.png", 25 * 2**20 + 1)):
        (tmp_path / name).touch()
        os.truncate(tmp_path / name, size)
    names = ["link.png", "folder.png", "huge.png", "limit.png", "missing.png", "nul\0.png", "\ud800.png"]
    assert list(media_files(str(tmp_path / name) for name in names)) == [str(tmp_path / "limit.png")]


def test_updates_are_pushed_until_the_server_closes_and_nothing_is_printed(capfd):
    server = PreviewServer()
    url = server.show("a", VIEW)
    events = (line for line in request(url, "events") if line.startswith(b"data:"))
    assert b'"first"' in next(events)
    server.show("a", notice_view("second", "a", "a"))
    assert b'"second"' in next(events)
    assert request(url, method="DELETE").status == 501
    server.close()
    assert list(events) == []
    assert capfd.readouterr() == ("", "")
