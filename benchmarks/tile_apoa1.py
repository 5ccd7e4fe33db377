#!/usr/bin/env python3
"""Writes a larger benchmark of ApoA1's copies, side by side. 2 x 2 x 3 have 1,106,688 atoms."""

import argparse
import itertools
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

CELL = (108.8612, 108.8612, 77.758)
MESH = (108, 108, 80)
ATOMS_IN_A_TERM = {"NBOND": 2, "NTHETA": 3, "NPHI": 4, "NIMPHI": 4}


def tiled_structure(text: str, copies: int) -> Iterator[str]:
    parts = re.split(r"(?m)^\s*\d+\s+!(\w+).*\n", text)
    sections = dict(zip(parts[1::2], parts[2::2], strict=True))
    atoms = [line.split(maxsplit=1)[1] for line in sections["NATOM"].strip().splitlines()]
    yield f"PSF EXT\n\n0 !NTITLE\n\n{copies * len(atoms)} !NATOM"
    yield from (f"{number} {atom}" for number, atom in enumerate(atoms * copies, 1))
    for name, width in ATOMS_IN_A_TERM.items():
        numbers = [int(word) for word in sections[name].split()]
        yield f"\n{copies * len(numbers) // width} !{name}"
        for first in range(0, copies * len(atoms), len(atoms)):
            for i in range(0, len(numbers), width):
                yield " ".join(str(first + number) for number in numbers[i : i + width])


def tiled_coordinates(text: str, counts: list[int]) -> Iterator[str]:
    """ApoA1's molecules are whole, so no bond joins two copies."""
    atoms = [line for line in text.splitlines() if line.startswith("ATOM")]
    for place in itertools.product(*map(range, counts)):
        for line in atoms:
            old = (float(line[30 + 8 * axis : 38 + 8 * axis]) for axis in range(3))
            new = (x + i * edge for x, i, edge in zip(old, place, CELL, strict=True))
            yield line[:30] + "".join(f"{x:8.3f}" for x in new) + line[54:]


def tiled_deck(text: str, counts: list[int]) -> Iterator[str]:
    yield re.sub(r"(?im)^(cellBasisVector|PMEGridSize).*\n", "", text)
    for axis, count in enumerate(counts):
        vector = (f"{count * CELL[axis]:.4f}" if i == axis else "0" for i in range(3))
        yield f"cellBasisVector{axis + 1} {' '.join(vector)}"
        yield f"PMEGridSize{'XYZ'[axis]} {count * MESH[axis]}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="with apoa1.namd and its files")
    parser.add_argument("output", type=Path, help="a new folder")
    parser.add_argument("counts", type=int, nargs=3, help="the copies along x, y and z")
    options = parser.parse_args()
    counts: list[int] = options.counts
    old = {end: (options.folder / f"apoa1.{end}").read_text() for end in ("psf", "pdb", "namd")}
    new = {
        "psf": tiled_structure(old["psf"], counts[0] * counts[1] * counts[2]),
        "pdb": tiled_coordinates(old["pdb"], counts),
        "namd": tiled_deck(old["namd"], counts),
    }
    options.output.mkdir()
    for end, lines in new.items():
        (options.output / f"apoa1.{end}").write_text("\n".join(lines) + "\n")
    for parameters in options.folder.glob("*.xplor"):
        shutil.copy(parameters, options.output)


if __name__ == "__main__":
    main()
