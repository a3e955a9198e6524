"""Checks recorded traffic against the Bot API's machine-readable specification, botapi.json."""

import json
import re

from .server import Upload

_PRIMITIVES = {
    "Boolean": (bool,),
    "Float": (float, int),
    "InputFile": (Upload,),
    "Integer": (int,),
    "String": (str,),
}
# The field that tells the members of a union apart is described in one of these two ways.
_CONSTANT = re.compile(r'always "(\w+)"$|, must be (\w+)$')


class Specification:
    def __init__(self, path):
        document = json.loads(path.read_text(encoding="utf-8"))
        self._methods = document["methods"]
        self._types = document["types"]

    def violations(self, telegram):
        found = [problem for call in telegram.calls for problem in self._call(call)]
        for update in telegram.updates.history:
            found += self._value(update, "Update", "update")
        return list(dict.fromkeys(found))

    def _call(self, call):
        if call.method == "download":
            return
        if not (method := self._methods.get(call.method)):
            yield f"{call.method}: unknown method"
            return
        yield from self._fields(call.parameters, method, call.method)
        # Updates are checked from their own record, which leaves out the deliberately malformed.
        if call.status == 200 and call.method != "getUpdates":
            yield from self._any_of(call.result, method["returns"], f"{call.method}.result")

    def _fields(self, value, definition, path):
        fields = {field["name"]: field for field in definition.get("fields", [])}
        yield from (f"{path}.{name}: unknown field" for name in value if name not in fields)
        for name, field in fields.items():
            if name in value:
                yield from self._field(value[name], field, f"{path}.{name}")
            elif field["required"]:
                yield f"{path}.{name}: missing"

    def _field(self, value, field, path):
        yield from self._any_of(value, field["types"], path)
        constant = _CONSTANT.search(field.get("description", ""))
        if constant and value != constant[constant.lastindex]:
            yield f"{path}: expected {constant[constant.lastindex]!r}, found {value!r}"

    def _any_of(self, value, kinds, path):
        """The problems with the alternative that fits best."""
        return min((list(self._value(value, kind, path)) for kind in kinds), key=len)

    def _value(self, value, kind, path):
        is_array = kind.startswith("Array of ")
        if subtypes := self._types.get(kind, {}).get("subtypes"):
            yield from self._any_of(value, subtypes, path)
        elif type(value) not in ((list, tuple) if is_array else _PRIMITIVES.get(kind, (dict,))):
            yield f"{path}: expected {kind}, found {type(value).__name__}"
        elif is_array:
            for item in value:
                yield from self._value(item, kind.removeprefix("Array of "), f"{path}[]")
        elif kind not in _PRIMITIVES:
            yield from self._fields(value, self._types[kind], path)
