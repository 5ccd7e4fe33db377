#!/usr/bin/env python3
"""amd_kernels.py BUILD LLVM_BIN reads what the compiler says of each tuned kernel of an AMD build.

It fails if one uses scratch memory, or if a stack kernel for the matrix unit lacks its instruction.
"""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

TUNED = "run_blocks"
ON_MATRIX_UNIT = "MatrixUnitKernel"
MATRIX_INSTRUCTION = "v_mfma_f64_16x16x4"


def llvm(tool: str, *arguments: str | Path) -> str:
    command = [Path(sys.argv[2]) / tool, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def code_objects(build: Path) -> Iterator[Path]:
    """Unpacks the GPU's code from each object file of the three mini-apps."""
    for source in sorted(build.glob("*/CMakeFiles/runnel_*.dir/**/*.o")):
        if TUNED not in llvm("llvm-nm", source):
            continue
        with tempfile.TemporaryDirectory() as folder:
            link = Path(folder) / source.name
            link.symlink_to(source.resolve())
            llvm("llvm-objdump", "--offloading", link)
            yield from Path(folder).glob("*gfx*")


def scratch_bytes(code: Path) -> dict[str, int]:
    notes = llvm("llvm-readelf", "--notes", code)
    found = re.findall(r"\.private_segment_fixed_size: +(\d+).*?\.symbol: +(\S+)\.kd", notes, re.S)
    return {name: int(size) for size, name in found if TUNED in name}


def main() -> None:
    faults = []
    tuned = on_matrix_unit = 0
    for code in code_objects(Path(sys.argv[1])):
        for kernel, size in scratch_bytes(code).items():
            tuned += 1
            name = llvm("llvm-cxxfilt", kernel).strip()
            if size > 0:
                faults.append(f"{size} bytes of scratch memory in {name}")
            if ON_MATRIX_UNIT not in kernel:
                continue
            on_matrix_unit += 1
            listing = llvm("llvm-objdump", f"--disassemble-symbols={kernel}", code)
            if MATRIX_INSTRUCTION not in listing:
                faults.append(f"no matrix instruction in {name}")
    print(f"{tuned} tuned kernels, of which {on_matrix_unit} are for the matrix unit")
    if on_matrix_unit == 0:
        faults.append("no kernel is for the matrix unit")
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
