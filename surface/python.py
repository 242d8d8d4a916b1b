"""Prints what the package `muster` exports, and the aliases in its signatures."""

from collections.abc import Iterator

import griffe


def lines_of(item: griffe.Object | griffe.Alias) -> Iterator[str]:
    item = item.final_target if isinstance(item, griffe.Alias) else item
    labels = "".join(f"{label} " for label in sorted(item.labels) if "attribute" not in label)
    if isinstance(item, griffe.Class):
        yield f"{labels}class {item.name}({', '.join(map(str, item.bases))})"
        for name, member in sorted(item.all_members.items()):
            if not name.startswith("_") or name.endswith("__"):
                yield from (f"    {line}" for line in lines_of(member))
    elif isinstance(item, griffe.Function):
        yield f"{labels}def {item.signature()}"
    elif isinstance(item, griffe.Attribute):
        kind = "" if item.annotation is None else f": {item.annotation}"
        value = "" if item.value is None else f" = {item.value}"
        yield f"{labels}{item.name}{kind}{value}"


package = griffe.load("muster", search_paths=["bindings/python/python"], allow_inspection=False)
items = {str(name): package[str(name)] for name in package.exports or []}
for module in package.modules.values():
    members = module.members.values()
    own = (one for one in members if isinstance(one, griffe.Attribute))
    items |= {one.name: one for one in own if str(one.annotation) == "TypeAlias"}
for name in sorted(items):
    print(*lines_of(items[name]), sep="\n")
