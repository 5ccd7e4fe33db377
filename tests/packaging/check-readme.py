#!/usr/bin/env python3
"""Runs the README's first command, and holds the table that it ends with against the records.

Arguments are added to the command, so that CI can reuse its build.
"""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
MINI_APPS = ["hpl", "blocksparse", "md"]
HEADING = ["mini-app", "problem", "check", "rate"]


def require(condition: bool, complaint: str) -> None:
    if not condition:
        sys.exit(f"FAILED: {complaint}")


def closing_table(text: str) -> list[list[str]]:
    rows = [re.split(" {2,}", line) for line in text.splitlines()]
    require(HEADING in rows, "there is no table")
    return rows[rows.index(HEADING) + 1 :][: len(MINI_APPS)]


def rate_by_definition(record: dict[str, Any]) -> float:
    problem = record["problem"]
    if record["app"] == "md":
        return float(problem["atoms"] * problem["steps"] / record["seconds"] / 1e6)
    return float(record["work"]["flops"] / record["seconds"] / 1e9)


def check_row(row: list[str], record: dict[str, Any]) -> None:
    app, _, check, rate = row
    value, unit = record["rate"]["value"], record["rate"]["unit"]
    require(check == record["status"] == "passed", f"{app} did not pass")
    require(record["run"]["kernels"] == "tuned", f"{app} did not use the tuned kernels")
    require(rate == f"{value:.1f} {unit}", f"{app} printed {rate}, and recorded {value} {unit}")
    require(
        abs(value / rate_by_definition(record) - 1) < 0.01,
        f"{app}'s rate is not its work over its time",
    )


def main() -> None:
    readme = (ROOT / "README.md").read_text()
    command = shlex.split(readme.split("```sh\n")[1].splitlines()[0], comments=True)
    files = {path: path.stat().st_mtime_ns for path in ROOT.glob("build/*/demo.json")}
    run = subprocess.run([*command, *sys.argv[1:]], cwd=ROOT, stdout=subprocess.PIPE, text=True)
    print(run.stdout)
    require(run.returncode == 0, f"{shlex.join(command)} ended with {run.returncode}")

    [written] = [
        path
        for path in ROOT.glob("build/*/demo.json")
        if path.stat().st_mtime_ns != files.get(path)
    ]
    records = json.loads(written.read_text())
    table = closing_table(run.stdout)
    require([row[0] for row in table] == MINI_APPS, "the table lacks a mini-app")
    require([record["app"] for record in records] == MINI_APPS, "the records lack a mini-app")
    require([row[0] for row in closing_table(readme)] == MINI_APPS, "the README's table differs")
    for row, record in zip(table, records):
        check_row(row, record)
    print("The table agrees with the records.")


if __name__ == "__main__":
    main()
