"""Reads JSON or CSV for the shell's checks. A path is a file, or a folder of JSON files.

holds PATH CLAIM...       evaluates each claim, with the entries as `rs` and the first as `r`
edited FROM TO STATEMENT  writes the entries to one file, after the statement has run on each `r`
"""

import csv
import json
import sys
from pathlib import Path
from typing import Any


class Entry(dict[str, Any]):
    """Lets a claim say r.problem.n."""

    def __getattr__(self, key: str) -> Any:
        return self[key]

    def __setattr__(self, key: str, value: Any) -> None:
        self[key] = value


def read(path: Path) -> list[Any]:
    if path.is_dir():
        return [entry for file in sorted(path.rglob("*.json")) for entry in read(file)]
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".csv":
        return [Entry(row) for row in csv.DictReader(text.splitlines())]
    value = json.loads(text, object_hook=Entry)
    return value if isinstance(value, list) else [value]


def keys(entry: Entry, names: str) -> bool:
    return set(names.split()) <= set(entry)


def near(a: float, b: float, share: float = 1e-9) -> bool:
    return abs(a - b) <= share * abs(b)


def main(action: str, path: str, *words: str) -> None:
    entries = read(Path(path))
    if action == "edited":
        for entry in entries:
            exec(words[1], {"r": entry})
        Path(words[0]).write_text(json.dumps(entries), encoding="utf-8")
        return
    names = {"rs": entries, "r": entries[0], "keys": keys, "near": near}
    for claim in words:
        if not eval(f"({claim})", names):
            sys.exit(f"false: {claim}")


if __name__ == "__main__":
    main(*sys.argv[1:])
