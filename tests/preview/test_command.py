"""`dsh-lsp preview`, from the file to the pixels."""

import json
import subprocess

import pytest
from playwright.sync_api import expect

from tests.preview.views import ask, control, sent, text
from tests.programs import DSH_LSP
from tests.recorded import EXAMPLES


@pytest.fixture
def serve():
    """Starts the command on a file, and returns the URL that it prints."""
    processes = []

    def serve(path):
        processes.append(subprocess.Popen([DSH_LSP, "preview", path, "--no-open"], stdout=subprocess.PIPE, text=True))
        return processes[-1].stdout.readline().strip()

    yield serve
    for process in processes:
        process.terminate()
        process.communicate()


def test_each_save_is_drawn_and_values_outlast_an_error(serve, visit, tmp_path):
    path = tmp_path / "greeting.dsh.json"
    name = control("input", "name")
    path.write_text(json.dumps(ask(name, text("Hello {= name }"))))
    page = visit(serve(path))
    page.get_by_label("Name").fill("Ada")
    expect(page.locator(".text")).to_have_text("Hello Ada")

    path.write_text(json.dumps(ask(name, text("Bye {= nmae }"))))
    expect(page.locator(".finding[data-severity=error]")).to_contain_text("nmae", timeout=30_000)
    expect(page.locator(".draft .node")).to_have_count(1)
    expect(page.get_by_label("Name")).to_be_disabled()

    path.write_text(json.dumps(ask(name, text("Bye {= name }"))))
    expect(page.locator(".text")).to_have_text("Bye Ada", timeout=30_000)
    page.get_by_role("button", name="Send").click()
    assert sent(page) == "[Intelligent UI] T\n- Name: Ada"


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_an_example_becomes_a_page_that_fits_a_phone(example, page, tmp_path):
    out = tmp_path / "page.html"
    subprocess.run([DSH_LSP, "preview", example, "--html", out], check=True)
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(out.as_uri())
    expect(page.locator(".card:not(.draft)")).to_be_visible()
    expect(page.locator("h1")).to_contain_text(example.name)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
