#!/usr/bin/env python3
"""Runs clang-tidy on the sources of a configured build, except those that have passed before.

A pass is remembered by the content of everything that clang-tidy read, so it holds for a clone in
another folder too.
"""

import argparse
import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CONFIG = ROOT / ".clang-tidy"
USER_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
PASSES = Path(os.environ.get("RUNNEL_CACHE") or USER_CACHE / "runnel") / "clang-tidy"


@dataclass
class Compilation:
    folder: Path
    source: Path
    words: list[str]


def read_compilations(build: Path) -> list[Compilation]:
    return [
        Compilation(Path(entry["directory"]), Path(entry["file"]), shlex.split(entry["command"]))
        for entry in json.loads((build / "compile_commands.json").read_text())
    ]


def digest(content: bytes) -> str:
    return hashlib.sha256(content.replace(bytes(ROOT), b"")).hexdigest()


@cache
def digest_of_file(path: Path) -> str:
    return digest(path.read_bytes())


@cache
def tidy_version() -> str:
    return subprocess.check_output(["clang-tidy", "--version"], text=True)


def files_read_by(compilation: Compilation) -> list[Path]:
    words = compilation.words.copy()
    output = words.index("-o")
    words[output : output + 2] = ["-M"]
    rule = subprocess.check_output([*words, "-w"], cwd=compilation.folder, text=True)
    names = shlex.split(rule.replace("\\\n", " "))
    return [compilation.folder / name for name in names if not name.endswith(":")]


def passes(compilation: Compilation, tidy: list[str]) -> bool:
    files = [CONFIG, *files_read_by(compilation)]
    contents = [f"{path} {digest_of_file(path)}" for path in files]
    key = digest("\n".join([tidy_version(), *tidy, *compilation.words, *contents]).encode())
    if (PASSES / key).exists():
        return True
    result = subprocess.run([*tidy, compilation.source], capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
        return False
    (PASSES / key).touch()
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("sources", type=Path, nargs="*", help="by default, all of the build's")
    parser.add_argument("--extra-arg", action="append", default=[], help="for the compiler")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    arguments = parser.parse_args()

    compilations = read_compilations(arguments.build)
    if named := {source.resolve() for source in arguments.sources}:
        compilations = [one for one in compilations if one.source in named]
        for source in named - {one.source for one in compilations}:
            parser.error(f"{arguments.build} does not compile {source} on its own")

    tidy = ["clang-tidy", "--quiet", f"-p={arguments.build.resolve()}", f"--config-file={CONFIG}"]
    for flag in ["-Wno-unknown-warning-option", *arguments.extra_arg]:
        tidy.append(f"--extra-arg={flag}")
    PASSES.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        results = list(pool.map(lambda one: passes(one, tidy), compilations))
    print(f"clang-tidy has findings in {results.count(False)} of {len(results)} sources")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
