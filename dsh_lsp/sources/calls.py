"""Tool calls, as APIs and agents write them: an object with a name, and the arguments beside it."""

from typing import Any, NamedTuple

from dsh_lsp.model.places import JsonPath

_NAME_KEYS = ("name", "tool_name", "toolName", "tool")
_ARGUMENT_KEYS = ("arguments", "input", "tool_input", "args", "toolArgs", "parameters")


class Call(NamedTuple):
    name: str
    arguments: Any  # Parsed, or still JSON text.
    # Both are empty if the name came in markup or in another chunk, and the document is the arguments alone.
    name_path: JsonPath = ()
    arguments_path: JsonPath = ()


def call_in(value: object, path: JsonPath = ()) -> Call | None:
    """Reads the value as a call: an object with `name` and `arguments`, which chat APIs put under `function`."""
    if not isinstance(value, dict) or _holds_spec(value):
        return None
    if "name" in value and "arguments" in value:
        return _call(value, path, "name", "arguments")
    function = value.get("function")
    if isinstance(function, dict) and "name" in function and "arguments" in function:
        return _call(function, (*path, "function"), "name", "arguments")
    return None


def _holds_spec(value: dict[str, Any]) -> bool:
    """Whether the object is a card's arguments. The host ignores any other keys beside `spec` or `source`."""
    source = value.get("source")
    return isinstance(value.get("spec"), dict) or (isinstance(source, str) and source.lstrip().startswith("{"))


def call_by_any_keys(value: dict[str, Any]) -> Call | None:
    """The call that this object is, whichever vendor spelled its keys."""
    name_key = next((key for key in _NAME_KEYS if isinstance(value.get(key), str)), None)
    arguments_key = name_key and next((key for key in _ARGUMENT_KEYS if key in value), None)
    if not (name_key and arguments_key) or (arguments_key == "parameters" and _is_declaration(value)):
        return None
    return _call(value, (), name_key, arguments_key)


def _is_declaration(value: dict[str, Any]) -> bool:
    """Whether the object declares a tool's schema.

    Llama and Cohere also write a call's arguments under `parameters`.
    """
    schema = value["parameters"]
    return "description" in value or not isinstance(schema, dict) or bool(schema.keys() & {"type", "properties"})


def _call(holder: dict[str, Any], path: JsonPath, name_key: str, arguments_key: str) -> Call:
    name = holder[name_key] if isinstance(holder[name_key], str) else ""
    return Call(name, holder[arguments_key], (*path, name_key), (*path, arguments_key))
