"""The commands and their flags."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path

from dsh_lsp import __version__

SETTING_FLAGS = ("image-hosts", "allow-http-images", "language", "max-replies", "choice-language", "host-config")


def parse_arguments(arguments: Sequence[str] | None) -> Namespace:
    parser = build_parser()
    options, rest = parser.parse_known_args(arguments)
    if options.command is None and not rest:
        parser.print_help(sys.stderr)
        parser.exit(2)
    # argparse takes only the first run of paths, as in `check a.dsh.json --fix b.dsh.json`.
    takes_paths = hasattr(options, "paths")
    if unknown := [word for word in rest if not takes_paths or (word.startswith("-") and word != "-")]:
        command = f"dsh-lsp {options.command or ''}".strip()
        parser.exit(2, f"error: `{command}` does not take {unknown[0]!r}; see `{command} --help`\n")
    if takes_paths:
        options.paths += rest
    return options


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="dsh-lsp",
        description="Check, compile, run and preview the interactive cards of DeepSeek Harness.",
        epilog="Exit status: 0 fine, 1 findings that fail, 2 bad usage, bad settings or an unreadable path.",
    )
    parser.add_argument("--version", "-V", action="version", version=f"dsh-lsp {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, summary: str) -> ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)

    check = command("check", "report every mistake")
    _add_paths(check)
    _add_format(check, "full", "concise", "json", "github", "sarif", "agent", "records")
    _add_switch(check, "--strict", "fail on warnings too")
    _add_switch(check, "--fix", "apply the safe fixes")
    _add_switch(check, "--unsafe-fixes", "with --fix or --diff: also those that drop content or guess")
    _add_switch(check, "--diff", "print the fixes as a diff and write nothing")
    _add_switch(check, "--statistics", "give the shares that compile, and rank the findings by rule and field")
    check.add_argument(
        "--by", metavar="file|/POINTER", help="group statistics, or label records, by file or by a field"
    )
    _add_switch(check, "--accept-warnings", "list the present warnings in dsh-lsp-accepted.json, which silences them")
    _add_switch(check, "--with-users", "also check the cards that `use` one of these files")
    _add_switch(check, "--watch", "check again whenever a file changes")
    check.add_argument(
        "--jobs", "-j", type=_positive, metavar="N", help="processes for a long run (default: all cores)"
    )

    compile = command("compile", "print a payload's program, or write programs to files")
    _add_paths(compile)
    _add_switch(compile, "--write", "write each program beside its source, or to the `out-dir` of the settings")
    compile.add_argument("--out-dir", type=Path, metavar="DIR", help="write the programs there, mirroring the tree")
    _add_switch(compile, "--check", "write nothing, and fail if a program is missing or stale")
    _add_format(compile, "full", "concise", "json", "github")

    expand = command("expand", "export a card with formulas as a plain card that shows the same, or refuse")
    _add_paths(expand)
    _add_switch(expand, "--write", "write a.spec.json beside each a.dshx.json")
    _add_switch(expand, "--check", "write nothing, and fail if such a file is missing or stale")
    _add_format(expand, "full", "concise", "json", "github")

    run = command("run", "show a payload as text, and what submitting it sends")
    run.add_argument("file", metavar="FILE", help="a file, - for standard input, or a folder of DSH's conversations")
    run.add_argument("--set", action="append", default=[], metavar="ID=VALUE", help="for a list's row: ID[i]=VALUE")
    run.add_argument("--note", default="", metavar="TEXT", help="the reader's note")
    run.add_argument("--pick", type=int, metavar="N", help="the reply or row to pick, from 1")
    run.add_argument("--answers", metavar="JSON", help='by question id: {"selected", "notes", "custom", "skipped"}')
    _add_format(run, "text", "json")

    preview = command("preview", "see and use a payload in a browser")
    preview.add_argument("file", metavar="FILE", help="a file; or the home of DSH or a conversation's folder")
    preview.add_argument("--html", type=Path, metavar="OUT", help="write one self-contained page instead; - prints it")
    preview.add_argument("--port", type=int, default=0, help="the port on 127.0.0.1 (default: any free one)")
    _add_switch(preview, "--no-open", "print the address without opening a browser")

    format = command("format", "lay files out")
    _add_paths(format)
    _add_switch(format, "--check", "write nothing, and fail if a file would change")
    _add_switch(format, "--formulas", "taken as by the other commands; such cards are laid out like any other")
    _add_config(format.add_argument)

    schema = command("schema", "print the JSON Schema")
    schema.add_argument("--tool", type=_tool_name, metavar="NAME", help="of one tool only, such as render_ui")
    _add_switch(schema, "--formulas", "of cards with formulas")

    command("rule", "list the rules, or explain one").add_argument("code", nargs="?", metavar="CODE")

    prompt = command("prompt", "print instructions that teach a model to write cards")
    _add_switch(prompt, "--formulas", "teach it formulas too")

    plugin = command("plugin", "put dsh-lsp between the model and the card tools of DSH")
    help = "install it, uninstall it, say whether it works, or print its row for DSH's --patch"
    plugin.add_argument("action", choices=("install", "uninstall", "status", "patch"), help=help)
    plugin.add_argument("--dsh-home", type=Path, metavar="DIR", help="(default: $DSH_HOME, or ~/.dsh)")
    for flag, what in (
        ("--repairs", "apply safe fixes"),
        ("--formulas", "expand formulas"),
        ("--warnings", "tell the model about warnings"),
    ):
        plugin.add_argument(flag, action=BooleanOptionalAction, help=f"with install or patch: {what}")

    server = command("server", "run the language server")
    _add_switch(server, "--stdio", "talk on standard input and output (always)")
    server.add_argument("--clientProcessId", dest="client_process_id", type=int, metavar="PID", help="end when it does")

    for reader in (check, compile, expand, run, preview):
        _add_input_flags(reader)
    for reader in (compile, expand, run, preview):
        help = "take the file's Nth payload, from 1, or a log's call with this id"
        reader.add_argument("--payload", type=_number_or_call_id, metavar="N|ID", help=help)
    for writer in (compile, expand, preview):
        _add_switch(writer, "--force", "replace a file even if dsh-lsp did not write it")
    for runner in (check, run, preview):
        runner.add_argument("--today", type=_date, metavar="DATE", help="the date that formulas see, as 2026-01-31")
    return parser


def _tool_name(name: str) -> str:
    from dsh_lsp.analysis.tools import BY_CALL  # It brings in the compiler, which `--help` should not wait for.

    if name not in BY_CALL:
        raise ArgumentTypeError(f"invalid choice: {name!r} (choose from {', '.join(BY_CALL)})")
    return name


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError("must be a whole number, from 1")
    return int(text)


def _date(text: str) -> str:
    from dsh_lsp.syntax.dates import parse_date

    if not parse_date(text):
        raise ArgumentTypeError(f"must be a real date, written as YYYY-MM-DD, not {text!r}")
    return text


def _number_or_call_id(text: str) -> int | str:
    return _positive(text) if not text or text.removeprefix("-").isdecimal() else text


def _add_paths(parser: ArgumentParser) -> None:
    help = "files, folders, wildcards, or - for standard input (default: the current folder)"
    parser.add_argument("paths", nargs="*", metavar="PATH", help=help)
    _add_switch(parser, "--force-exclude", "apply `exclude` to named paths too")


def _add_switch(parser: ArgumentParser, flag: str, help: str) -> None:
    parser.add_argument(flag, action="store_true", help=help)


def _add_format(parser: ArgumentParser, *choices: str) -> None:
    parser.add_argument("--format", choices=choices, default=choices[0], help=f"(default: {choices[0]})")


def _add_config(add_argument: Callable[..., object]) -> None:
    add_argument("--config", type=Path, metavar="FILE", help="use this settings file, not the nearest")


def _add_input_flags(parser: ArgumentParser) -> None:
    parser.add_argument("--tool", type=_tool_name, metavar="NAME", help="read it as this tool's, such as ask_with_ui")
    _add_switch(parser, "--formulas", "read every card as one with formulas, as a *.dshx.json is")
    parser.add_argument("--stdin-filename", metavar="PATH", help="the name, form and settings of standard input")
    parser.add_argument("--color", choices=("auto", "always", "never"), default="auto", help="(default: auto)")
    settings = parser.add_argument_group("settings", "These override the settings file.")
    add = settings.add_argument
    _add_config(add)
    add("--image-hosts", action="extend", type=_hosts, metavar="HOST,...", help="allow images from these only")
    add("--allow-http-images", action=BooleanOptionalAction, help="allow images without https")
    add("--language", choices=("zh", "en"), help="of the default submit and note labels")
    add("--max-replies", type=int, choices=(1, 2, 3), help="of a followup")
    add("--choice-language", choices=("ru", "en", "zh"), help="of a board's unnamed rows")
    add("--host-config", type=_from_here, metavar="FILE", help="take the host's settings from this cordis.patch.yml")


def _hosts(text: str) -> list[str]:
    return text.split(",")


def _from_here(path: str) -> str:
    """Makes the path absolute, since a relative one would be taken to start at the settings file."""
    return str(Path(path).absolute())
