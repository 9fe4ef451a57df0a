"""VS Code, as code-server in Chromium, with the `.vsix` that `editors/vscode` builds.

A window is slow to start, so all tests share one. It begins as a newcomer's, with no server and an untrusted workspace,
which is why the tests of getting started come first.
"""

import json
import re
import sys
import sysconfig
from functools import partial
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.editors import cards
from tests.editors.code_server import build_extension, running_vscode
from tests.editors.driving import read, write
from tests.editors.workbench import open_window
from tests.programs import DSH_LSP, require

pytestmark = pytest.mark.xdist_group("vscode")

KEY_BY_KEY = 40  # Milliseconds between keys, so that suggestions and the extension get their turn.
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


# Not for the whole session: while Playwright runs, async tests elsewhere cannot start their event loop.
@pytest.fixture(scope="module")
def window(home, tmp_path_factory):
    """Only Markdown is open. The workspace offers two servers, and is not trusted yet."""
    chromium = require("chromium", "chromium-browser", "google-chrome")
    require("code-server")
    folder = tmp_path_factory.mktemp("cards") / "卡片 folder"
    install_server(folder / ".venv/bin/dsh-lsp")
    install_server(folder / "tools/server")
    write(folder / ".vscode/settings.json", json.dumps({"dsh-lsp.serverPath": "${workspaceFolder}/tools/server"}))
    write(folder / "first.md", cards.MARKDOWN)
    with running_vscode(home, build_extension()) as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=[*OFFLINE, "--disable-gpu"])
        with open_window(browser, address, folder, "first.md") as window:
            yield window


@pytest.fixture(scope="module")
def trusted_window(window):
    window.status_bar.get_by_text("Restricted Mode").click()
    window.page.get_by_role("button", name=re.compile(r"^Trust\b")).first.click()
    window.wait_until((window.folder / "tools/server.ran").exists)
    return window


@pytest.fixture
def vscode(trusted_window):
    trusted_window.tidy_up()
    return trusted_window


def install_server(path):
    """A stand-in for the executable that leaves a mark when it is run."""
    write(path, f'#!/bin/sh\ntouch "$0.ran"\nexec "{DSH_LSP}" "$@"\n').chmod(0o755)


def install_python(home):
    """This Python, whose new environments find our dependencies installed already, so that pip needs no network."""
    dependencies = home / "dependencies"
    dependencies.mkdir()
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if "dsh_lsp" not in entry.name:
            (dependencies / entry.name).symlink_to(entry)
    script = f"""#!/bin/sh
        [ "$2" = venv ] || exec "{sys.executable}" "$@"
        "{sys.executable}" "$@" --without-pip && cd "$3"/lib/*/site-packages && echo "{dependencies}" > shared.pth
    """
    write(home / "bin/python3.11", script).chmod(0o755)


def program_beside(vscode, card):
    path = card.with_name(re.sub(r"\.dshx?\.", ".program.", card.name))
    vscode.wait_until(path.exists)
    return json.loads(read(path))


# Getting started


def test_a_missing_server_is_told_and_its_path_can_be_set(window):
    window.notification("server, which was not found").get_by_role("button", name="Set Path").click()
    window.shows(window.page.locator(".settings-editor .setting-item-title"), "Server Path")
    window.tidy_up()


def test_an_untrusted_workspace_cannot_choose_the_server(window, home):
    write(home / "bin/dsh-lsp", "#!/bin/sh\nexit 1\n").chmod(0o755)
    window.open("first.md")
    window.run("DSH: Restart Server")
    message = window.notification("server does not run")
    install_server(home / "bin/dsh-lsp")
    message.get_by_role("button", name="Try Again").click()
    window.wait_for_problems(1)
    assert (home / "bin/dsh-lsp.ran").exists()
    assert not list(window.folder.rglob("*.ran"))


def test_the_server_is_installed_in_one_step(window, home):
    (home / "bin/dsh-lsp").unlink(missing_ok=True)
    write(home / "bin/python3", "#!/bin/sh\nexit 9\n").chmod(0o755)  # Too old, or the stub that Windows has.
    no_venv = f'#!/bin/sh\n[ "$2" != venv ] && exec "{sys.executable}" "$@"\n'  # As on Debian without python3-venv.
    write(home / "bin/python", no_venv).chmod(0o755)
    install_python(home)
    window.open("first.md")
    window.run("DSH: Restart Server")
    offer = window.notification("server, which was not found")
    window.wait_for_problems(0)
    offer.get_by_role("button", name="Install").click()
    window.wait_for_problems(1)
    assert len(list(home.glob("data/User/globalStorage/dsh-lsp.dsh-lsp/servers/*/bin/dsh-lsp"))) == 1


def test_a_trusted_workspace_chooses_the_server(vscode):
    assert not (vscode.folder / ".venv/bin/dsh-lsp.ran").exists()
    write(vscode.folder / ".vscode/settings.json", "{}")
    vscode.wait_until((vscode.folder / ".venv/bin/dsh-lsp.ran").exists)


# Findings and fixes


def test_a_finding_marks_its_word_and_is_fixed(vscode):
    path = vscode.open("fix.dsh.json", cards.MISSPELT)
    vscode.wait_for_problems(1)
    vscode.press("F8")  # Goes to the start of the next finding.
    vscode.shows(vscode.editor.locator(".marker-widget"), "there is no name `seets`")
    vscode.code_action("`seats`")
    vscode.wait_for_problems(0)
    vscode.save_and_expect(path, cards.GOOD)


@pytest.mark.parametrize("name", ["notes.md", "a.prompt.md", "a.instructions.md", "a.agent.md", "a.mdx"])
def test_a_fence_has_findings(vscode, name):
    vscode.open(name, cards.MARKDOWN)
    vscode.wait_for_problems(1)


def test_a_skill_has_findings_completion_and_commands(vscode):
    text = cards.SKILL_HEAD + cards.MARKDOWN
    vscode.open("skill/SKILL.md", text, after="seets")
    vscode.wait_for_problems(1)
    vscode.select_back("seets")
    vscode.press("s", "Control+Space")
    vscode.accept("seats")
    vscode.wait_for_problems(0)
    vscode.run("DSH: Show Program to the Side")
    vscode.shows(vscode.beside, '"title": "报价"')


def test_closed_files_are_in_problems_and_follow_the_disk(vscode):
    problems = vscode.page.locator(".markers-panel .monaco-list-rows")
    card = write(vscode.folder / "0/closed.dsh.json", cards.GOOD.replace("seats * 12", "closed_card"))
    skill = write(vscode.folder / "0/SKILL.md", cards.MARKDOWN.replace("seets", "closed_skill"))
    vscode.press("Control+Shift+m")
    vscode.shows(problems, "`closed_card`")
    vscode.shows(problems, "`closed_skill`")

    skill.unlink()
    text = read(write(card, cards.GOOD.replace("seats * 12", "changed")))
    vscode.shows(problems, "`changed`")
    vscode.vanishes(problems.get_by_text("closed_"))

    vscode.open("0/closed.dsh.json", text, after="changed")
    vscode.retype("changed", "unsaved")
    vscode.shows(problems, "`unsaved`")
    vscode.run("View: Revert and Close Editor")
    vscode.shows(problems, "`changed`")


def test_the_json_server_keeps_its_files_and_stays_out_of_cards(vscode):
    path = vscode.open("other.json", cards.OTHER_JSON + ",")
    vscode.wait_for_problems(1)  # The JSON server is up.
    vscode.press("Control+End", "Backspace")
    vscode.run("Format Document")  # With two formatters, VS Code would ask which.
    vscode.save_and_expect(path, json.dumps(json.loads(cards.OTHER_JSON), indent=4, ensure_ascii=False))

    vscode.open("comma.dsh.json", cards.GOOD.replace('"报价",', '"报价"'))
    vscode.shows(vscode.editor, "2/120 nodes")
    vscode.wait_for_problems(1)


def test_a_card_that_gains_ask_is_wrapped_in_spec(vscode):
    path = vscode.open("ask.dsh.json", "")
    vscode.keyboard.type("calc")
    vscode.accept("calculator card")
    vscode.press("Escape", "Control+Home", "End")
    vscode.keyboard.insert_text('"ask": { "prompt": "好吗？" },')
    vscode.press("Home", "ArrowRight", "ArrowRight")
    vscode.code_action("Wrap the card in `spec`")
    vscode.shows(vscode.editor.locator(".view-lines"), '"spec"')
    vscode.press("Control+s")
    payload = json.loads(vscode.wait_until(lambda: read(path)))
    assert (payload["spec"]["title"], payload["ask"]) == ("Price", {"prompt": "好吗？"})


def test_one_warning_is_silenced_and_follows_a_rename_as_the_program_does(vscode):
    path = vscode.open("silence.dsh.json", cards.UNROUNDED, before="/ 3")
    vscode.wait_for_problems(1)
    vscode.code_action("Silence")
    vscode.wait_for_problems(0)
    assert "unrounded-number" in read(vscode.folder / "dsh-lsp-accepted.json")
    assert read(path) == cards.UNROUNDED

    vscode.run("DSH: Show Program to the Side")
    vscode.shows(vscode.beside, '"title": "报价"')
    vscode.rename_file(path.name, "quiet.dsh.json")
    vscode.wait_until(lambda: list(json.loads(read(vscode.folder / "dsh-lsp-accepted.json"))) == ["quiet.dsh.json"])
    vscode.wait_until(lambda: vscode.beside.locator(".tab .label-name").all_inner_texts() == ["quiet.program.json"])
    vscode.focus_editor()
    vscode.go_to(cards.UNROUNDED, "价")
    vscode.retype("报", "新")
    vscode.shows(vscode.beside, '"title": "新价"')
    vscode.wait_for_problems(0)


# Typing


def test_formatting_a_card(vscode):
    path = vscode.open("format.dsh.json", json.dumps(json.loads(cards.GOOD), ensure_ascii=False))
    vscode.shows(vscode.editor, "2/120 nodes")
    vscode.run("Format Document")
    vscode.save_and_expect(path, cards.GOOD)


def test_completion_and_rename(vscode):
    path = vscode.open("complete.dsh.json", cards.GOOD, after="12")
    vscode.select_back("12")
    vscode.keyboard.type("se")
    vscode.accept("seats")
    vscode.rename("chairs")
    vscode.save_and_expect(path, cards.RENAMED.replace("12", "chairs"))


@pytest.mark.parametrize(
    ("name", "text"),
    [("typed.dsh.json", cards.GOOD), ("typed/SKILL.md", cards.fenced(cards.GOOD))],
    ids=["card", "fence"],
)
def test_what_is_typed_over_a_snippet_stays_as_typed(vscode, name, text):
    path = vscode.open(name, text, after='元" }')
    vscode.complete(" stat", "stat")
    vscode.keyboard.type("**[a]**")
    vscode.press("Tab")
    vscode.keyboard.type('{= seats * 12 }"')
    stat = '{ "kind": "stat", "label": "**[a]**", "value": "{= seats * 12 }" }'
    vscode.save_and_expect(path, text.replace('元" }', f'元" }}, {stat}'))


def test_the_closing_quote_of_an_accepted_key_is_not_doubled(vscode):
    path = vscode.open("quote.dsh.json", cards.GOOD, after="50")
    vscode.keyboard.type(', "visi')
    vscode.accept("visibleWhen")
    vscode.keyboard.type('seats > 2"')
    vscode.save_and_expect(path, cards.GOOD.replace("50", '50, "visibleWhen": "seats > 2"'))


IN_A_CARD_AND_A_FENCE = pytest.mark.parametrize(
    ("ending", "holding"), [(".dshx.json", str), (".md", partial(cards.fenced, tag="dshx"))], ids=["card", "fence"]
)


@IN_A_CARD_AND_A_FENCE
def test_keys_are_inserted_before_other_keys(vscode, ending, holding):
    text = holding(cards.GOOD)
    path = vscode.open(f"middle{ending}", text, before='"min"')
    vscode.keyboard.type('"ini')
    vscode.accept("initial")
    vscode.keyboard.type("4")
    vscode.press("Tab")
    vscode.save_and_expect(path, text := text.replace('"min"', '"initial": 4, "min"'))

    vscode.go_to(text, '"max"')
    vscode.keyboard.type('"step": 1, ', delay=KEY_BY_KEY)
    vscode.save_and_expect(path, text.replace('"max"', '"step": 1, "max"'))


@IN_A_CARD_AND_A_FENCE
def test_a_key_is_typed_into_a_node_that_was_just_accepted(vscode, ending, holding):
    text = holding(cards.GOOD)
    path = vscode.open(f"fresh{ending}", text, before='{ "kind": "text"')
    vscode.complete("badg", "badge")
    vscode.keyboard.type("$5", delay=KEY_BY_KEY)
    vscode.shows(vscode.editor, '"text": "$5" }')
    vscode.press("Escape", *["ArrowLeft"] * len('"text": "$5'))
    vscode.keyboard.type('"tone": "warn", ', delay=KEY_BY_KEY)
    badge = '{ "kind": "badge", "tone": "warn", "text": "$5" }'
    vscode.save_and_expect(path, text.replace('{ "kind": "text"', badge + ', { "kind": "text"'))


@IN_A_CARD_AND_A_FENCE
def test_functions_are_accepted_and_filled_in_front_of_an_operand(vscode, ending, holding):
    text = holding(cards.GOOD)
    path = vscode.open(f"calls{ending}", text, before="seats * 12")
    vscode.complete("rou", "round")
    vscode.keyboard.type("(seats + 1) / 3) * ", delay=KEY_BY_KEY)
    vscode.save_and_expect(path, text := text.replace("seats * 12", "round((seats + 1) / 3) * seats * 12"))

    vscode.go_to(text, "seats }")
    vscode.complete("mon", "money")
    vscode.keyboard.type("2")
    vscode.press("Tab")
    vscode.keyboard.type("$') + ", delay=KEY_BY_KEY)
    vscode.save_and_expect(path, text.replace("seats }", "money(2, '$') + seats }"))


@IN_A_CARD_AND_A_FENCE
def test_a_formula_is_typed_by_hand(vscode, ending, holding):
    text, typed = holding(cards.GOOD), "{= round((seats + 1) / 3) } {= seats < 3 ? money(seats, '$') : '*' } "
    path = vscode.open(f"hand{ending}", text, after="共 ")
    vscode.keyboard.type(typed, delay=KEY_BY_KEY)
    vscode.save_and_expect(path, text.replace("共 ", f"共 {typed}"))


@IN_A_CARD_AND_A_FENCE
def test_a_call_is_filled_without_typing_its_closing_marks(vscode, ending, holding):
    text = holding(cards.GOOD)
    path = vscode.open(f"nested{ending}", text, after="* 12")
    vscode.complete(" + mon", "money")
    vscode.complete("rou", "round")
    vscode.keyboard.type("(seats + 1) / 3", delay=KEY_BY_KEY)
    vscode.press("Tab", "Tab", "$")
    vscode.save_and_expect(path, text.replace("* 12", "* 12 + money(round((seats + 1) / 3), '$')"))


def test_a_node_in_braces_gets_its_comma_and_bar_is_a_chart(vscode):
    path = vscode.open("braces.dsh.json", cards.GOOD, after='元" }')
    vscode.keyboard.type(" {bar")
    vscode.accept("bar")
    vscode.shows(vscode.editor, "3/120 nodes")
    vscode.press("Control+s")
    vscode.wait_until(lambda: "chart" in read(path))
    assert json.loads(read(path))["controls"][2]["chart"] == "bar"


@pytest.mark.parametrize("tag", ["dsh", "dshx"])
def test_an_empty_fence_offers_starters_in_colour(vscode, tag):
    vscode.open(f"{tag}.md", f"```{tag}\n\n```\n\nprose\n")
    vscode.press("ArrowDown", "Control+Space")
    vscode.keyboard.type("calc")
    vscode.accept("calculator card")
    # Each waits for its token to be told from its neighbours.
    assert len({vscode.colour_of(token) for token in ('"title"', '"slider"', "50", "{=")}) == 4


# Formulas


def test_a_name_from_let_is_explained_found_and_renamed(vscode):
    path = vscode.open("names.dshx.json", cards.FORMULAS, before="total,")
    vscode.shows(vscode.editor, '= "¥25.00"')
    vscode.press("Control+k", "Control+i")
    vscode.shows(vscode.editor.locator(".monaco-hover"), "At the start: 25")
    vscode.press("Escape", "Control+F12")
    vscode.shows(vscode.editor.locator(".active-line-number"), "3")
    vscode.press("Shift+F12")  # With one other reference, it goes there.
    vscode.shows(vscode.editor.locator(".active-line-number"), "6")
    vscode.rename("price")
    vscode.save_and_expect(path, cards.FORMULAS_RENAMED)


def test_in_a_fence_a_term_is_extracted_and_a_function_is_completed(vscode):
    text = cards.fenced(cards.FORMULAS, tag="dshx")
    path = vscode.open("formulas.md", text, after="seats / 3")
    vscode.shows(vscode.editor, '= "¥25.00"')
    vscode.select_back("seats / 3")
    vscode.code_action("Extract to `let`")
    text = cards.fenced(cards.FORMULAS_EXTRACTED, tag="dshx")
    vscode.save_and_expect(path, text)

    vscode.go_to(text, "formula1, ")
    vscode.keyboard.insert_text("sq + ")
    vscode.press(*["ArrowLeft"] * len(" + "))
    vscode.press("Control+Space")
    vscode.accept("sqrt")
    vscode.shows(vscode.editor.locator(".parameter-hints-widget"), "sqrt(x)")
    vscode.keyboard.type("4")
    vscode.save_and_expect(path, text.replace("formula1, ", "sqrt(4) + formula1, "))


@IN_A_CARD_AND_A_FENCE
def test_lists_and_records_are_typed_by_hand(vscode, ending, holding):
    text, typed = holding(cards.RECORDS), "{= [{v: b['fee']} for b in banks if b.fee > 0][0].v ?? 0 } [a] "
    path = vscode.open(f"lists{ending}", text, after="最低 ")
    vscode.keyboard.type(typed, delay=KEY_BY_KEY)
    vscode.save_and_expect(path, text.replace("最低 ", f"最低 {typed}"))
    assert len({vscode.colour_of(token) for token in ("for", "banks", "0")}) == 3


def test_a_field_of_records_is_completed_explained_and_renamed(vscode):
    path = vscode.open("banks.dshx.json", cards.RECORDS.replace("b.fee", "b"), after="min(b")
    vscode.keyboard.type(".f")
    vscode.accept("fee")
    vscode.shows(vscode.editor, "= 300")
    vscode.press("Control+k", "Control+i")
    vscode.shows(vscode.editor.locator(".monaco-hover"), "in turn: 300, 450")
    vscode.press("Escape")
    vscode.rename("cost")
    vscode.save_and_expect(path, cards.RECORDS_RENAMED)


def test_formulas_are_expanded_and_compiled(vscode):
    path = vscode.open("expand.dshx.json", cards.FORMULAS)
    vscode.run("DSH: Show Expanded Card to the Side")
    vscode.shows(vscode.beside, '"title": "报价"')
    assert "money(" not in vscode.beside.text_content()
    vscode.run("DSH: Compile")
    assert program_beside(vscode, path)["title"] == "报价"


# Compiling


def test_the_lens_compiles(vscode):
    path = vscode.open("lens.dsh.json", cards.GOOD)
    vscode.appears(vscode.editor.locator(".codelens-decoration a").filter(has_text="2/120 nodes")).click()
    assert program_beside(vscode, path)["title"] == "报价"


def test_the_compile_command_takes_unsaved_text(vscode):
    path = vscode.open("command.dsh.json", cards.GOOD, after="报价")
    vscode.retype("报价", "新价")
    vscode.run("DSH: Compile")
    assert program_beside(vscode, path)["title"] == "新价"


def test_the_settings_file_turns_on_compiling_and_a_stale_program_is_noted(vscode):
    write(vscode.folder / "configured/dsh-lsp.toml", "compile-on-save = true\n")  # Our defaults must not override it.
    path = vscode.open("configured/save.dsh.json", cards.GOOD, after="12")
    vscode.press("Control+s")
    assert program_beside(vscode, path)["title"] == "报价"

    vscode.retype("12", "x")
    vscode.press("Control+s")
    note = vscode.appears(vscode.status_bar.get_by_text("save.program.json is stale"))
    assert not vscode.page.locator(".notification-toast").filter(has_text="save.program.json").count()
    vscode.press("Backspace", "7", "Control+s")
    vscode.vanishes(note)

    good = read(path)
    vscode.retype("7", "x")
    vscode.open("configured/notes.md", "Another tab.\n")
    vscode.run("File: Save All Files")
    vscode.appears(note)
    vscode.reload()
    vscode.appears(note)
    write(path, good)
    vscode.vanishes(note)


def test_settings_are_set_and_unset_without_a_restart(vscode):
    path = vscode.open("settings.dsh.json", cards.UNUSED)
    chosen = {"dsh-lsp.compileOnSave": True, "dsh-lsp.rules": {"unused-control": "error"}}
    chosen["dsh-lsp.outDir"] = "${workspaceFolder}/build"
    settings = write(vscode.folder / ".vscode/settings.json", json.dumps(chosen))
    vscode.wait_for_problems(1)
    vscode.press("Control+s")
    assert program_beside(vscode, vscode.folder / "build" / path.name)["title"] == "报价"
    write(settings, "{}")
    vscode.wait_for_problems(0)


def test_the_program_follows_the_source_and_compiles_from_its_tab(vscode):
    path = vscode.open("program.dsh.json", cards.MISSPELT, after="seets")
    vscode.run("DSH: Show Program to the Side")
    vscode.shows(vscode.beside, "Line 6: there is no name `seets`")
    vscode.retype("seets", "seats")
    vscode.shows(vscode.beside, '"title": "报价"')
    vscode.go_to(cards.GOOD, "价")
    vscode.retype("报", "新")
    vscode.shows(vscode.beside, '"title": "新价"')

    vscode.beside.locator(".tab.active").click()
    vscode.run("DSH: Compile")
    assert program_beside(vscode, path)["title"] == "新价"


# The preview


def test_commands_take_the_fence_at_the_cursor(vscode):
    text = cards.fenced(*map(cards.titled, ["第一张", "第二张", "第三张"]))
    vscode.open("three.md", text, before="第三张")
    vscode.run("DSH: Show Program to the Side")
    vscode.shows(vscode.beside, '"title": "第三张"')
    vscode.run("DSH: Open Preview to the Side")
    card = vscode.card
    vscode.shows(card, "第三张")

    vscode.focus_editor()
    vscode.go_to(text, "第一张")
    vscode.shows(card, "第一张")

    vscode.preview.locator("select#payload").select_option(index=1)
    vscode.shows(card, "第二张")
    card.get_by_text("座位 🪑").click()
    vscode.shows(vscode.editor.locator(".active-line-number"), "19")


def test_the_preview_follows_edits_and_other_cards_and_reveals_the_source(vscode):
    vscode.open("preview.dsh.json", cards.GOOD, after="12")
    vscode.press("Control+k", "v")
    vscode.shows(vscode.card, "合计 💰 24 元")
    vscode.retype("12", "15")
    vscode.shows(vscode.card, "合计 💰 30 元")

    vscode.preview.get_by_text("座位 🪑").click()
    vscode.shows(vscode.editor.locator(".active-line-number"), "5")

    mark = vscode.folder / ".venv/bin/dsh-lsp.ran"
    for path in (mark, vscode.folder / "tools/server.ran"):
        path.unlink(missing_ok=True)
    vscode.focus_editor()
    vscode.run("DSH: Restart Server")
    vscode.wait_until(lambda: list(vscode.folder.rglob("*.ran")))
    vscode.go_to(cards.GOOD, " } 元")
    vscode.retype("15", "20")
    vscode.shows(vscode.card, "合计 💰 40 元")

    vscode.open("plain.md", "No card here.\n")
    vscode.open("another.dshx.json", cards.FORMULAS)
    vscode.shows(vscode.card, "合计 💰 ¥25.00，每天 0.7")


def test_the_preview_survives_renaming_changes_on_disk_and_a_reload(vscode):
    asking = json.dumps({"spec": json.loads(cards.GOOD), "ask": {"prompt": "好吗？"}}, ensure_ascii=False)
    path = vscode.open("moving/before.dsh.json", asking)
    vscode.press("Control+k", "v")
    vscode.preview.get_by_role("slider").fill("10")

    vscode.rename_file(path.name, "after.dsh.json")
    vscode.shows(vscode.beside.locator(".tab"), "Preview after.dsh.json")

    vscode.focus_editor()
    vscode.press("Control+w")
    write(path.with_name("after.dsh.json"), asking.replace("* 12", "* 13"))
    vscode.shows(vscode.card, "合计 💰 130 元")
    write(path.with_name("dsh-lsp.toml"), 'language = "en"\n')
    vscode.shows(vscode.card, "Submit")

    vscode.reload()
    vscode.shows(vscode.card, "合计 💰 130 元")


def test_a_table_is_followed_by_its_cards_and_a_test_is_added_from_the_preview(vscode):
    # The Problems panel draws only its first rows, so the folder sorts before those of the other tests.
    table = write(vscode.folder / "0-skill/tax.dshx.json", cards.TABLE)
    closed = write(vscode.folder / "0-skill/cards/closed.dshx.json", cards.TABLE_USER)
    card = vscode.open("0-skill/cards/pay.dshx.json", cards.TABLE_USER, before="tax(pay)")
    vscode.press("Control+k", "v")
    vscode.shows(vscode.card, "到手 ¥900.00")
    vscode.press("Control+F12")
    vscode.wait_for_editor(table.name)
    vscode.shows(vscode.editor.locator(".active-line-number"), "4")

    vscode.go_to(cards.TABLE, ",")
    vscode.keyboard.type("5", delay=KEY_BY_KEY)
    vscode.shows(vscode.card, "到手 ¥850.00")
    vscode.run("View: Focus Problems")
    vscode.shows(vscode.page.locator(".markers-panel"), closed.name)
    vscode.shows(vscode.page.locator(".markers-panel"), "with pay = 100, `net` is 85, not 90")
    vscode.focus_editor()
    vscode.press("Backspace")
    vscode.shows(vscode.card, "到手 ¥900.00")

    vscode.go_to(cards.TABLE, "tax(x)")
    vscode.rename("levy")
    vscode.wait_until(lambda: "levy(pay)" in read(closed) and "levy(pay)" in read(card) and "levy(x)" in read(table))

    vscode.card.get_by_label("月薪").press("ArrowRight")
    vscode.preview.get_by_role("button", name="Add as a test").click()
    vscode.editor.get_by_role("tab", name=card.name).click()
    vscode.wait_for_editor(card.name)
    added = ',\n    { "set": { "pay": 1001 }, "expect": { "net": 900.90 } }\n  ]\n}'
    vscode.save_and_expect(card, cards.TABLE_USER.replace("tax(", "levy(").replace("\n  ]\n}", added))
