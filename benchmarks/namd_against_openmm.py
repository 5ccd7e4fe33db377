#!/usr/bin/env python3
"""Holds `runnel namd` against OpenMM on ApoA1: the time of a step, the forces' error and the drift.

Both get the benchmark's structure and parameters, its cutoff and mesh, rigid bonds to hydrogen and
steps of 2 fs, at constant energy. OpenMM keeps its own switch and its splines of order 5.
"""

import argparse
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy
import openmm
from openmm import app, unit

CELL = (108.8612, 108.8612, 77.758)
MESH = (108, 108, 80)
SPLITTING = 0.257952
FEMTOSECONDS = 2
SAMPLES = 20
KCAL = unit.kilocalorie_per_mole


def charmm_sections(folder: Path, masses: dict[str, float]) -> Iterator[str]:
    """OpenMM cannot read X-PLOR's format, so this gives the same parameters in CHARMM's."""
    text = "\n".join(path.read_text() for path in sorted(folder.glob("*.xplor"), reverse=True))
    text = re.sub(r"\{[^}]*\}|!.*|(?im:^ *remark.*)", "", text).upper()
    parts = re.split(r"(?m)^\s*(BOND|ANGL|DIHE|IMPR|NONB|NBON|NBFI|SET|END|EVAL)\w*", text)
    entries = [(kind, rest.split()) for kind, rest in zip(parts[1::2], parts[2::2], strict=True)]
    to_minimum = 2 ** (1 / 6)
    yield "ATOMS"
    # OpenMM tells the hydrogens by these masses.
    types = (words[0] for kind, words in entries if kind == "NONB")
    yield from (f"MASS -1 {name} {masses.get(name, 12)}" for name in types)
    for heading in ("BONDS", "ANGLES", "DIHEDRALS", "IMPROPERS", "NONBONDED"):
        yield heading
        for words in (words for kind, words in entries if kind == heading[:4]):
            if heading == "NONBONDED":
                wells = [(float(words[i]), float(words[i + 1]) * to_minimum / 2) for i in (1, 3)]
                yield " ".join([words[0], *(f"0 {-depth} {radius}" for depth, radius in wells)])
            elif heading in ("BONDS", "ANGLES"):
                yield " ".join(word for word in words if word != "UB")
            else:
                numbers = re.sub(r"MULT\w*\s*=\s*\d+", "", " ".join(words[4:])).split()
                for i in range(0, len(numbers), 3):
                    yield " ".join(words[:4] + numbers[i : i + 3])
    yield "END"


def their_system(folder: Path, scratch: Path) -> openmm.System:
    """It leaves out NBFIX, which would cost OpenMM its fastest kernel."""
    structure = app.CharmmPsfFile(str(folder / "apoa1.psf"))
    masses = {atom.attype: atom.mass.value_in_unit(unit.dalton) for atom in structure.atom_list}
    parameters = scratch / "apoa1.prm"
    parameters.write_text("\n".join(charmm_sections(folder, masses)))
    structure.setBox(*(edge * unit.angstrom for edge in CELL))
    # The structure lists a dihedral once for each wave, and OpenMM gives every listing all waves.
    dihedrals = {(d.atom1, d.atom2, d.atom3, d.atom4): d for d in structure.dihedral_list}
    structure.dihedral_list = list(dihedrals.values())
    system = structure.createSystem(
        app.CharmmParameterSet(str(parameters)),
        nonbondedMethod=app.PME,
        nonbondedCutoff=12 * unit.angstrom,
        switchDistance=10 * unit.angstrom,
        constraints=app.HBonds,
        flexibleConstraints=False,
        removeCMMotion=False,
    )
    for force in system.getForces():
        force.setForceGroup(0)
        if isinstance(force, openmm.NonbondedForce):
            force.setUseDispersionCorrection(False)
            force.setPMEParameters(10 * SPLITTING, *MESH)
    return system


def vectors_in(file: Path) -> numpy.ndarray:
    return numpy.fromfile(file, offset=4).reshape(-1, 3)


def error_of(forces: numpy.ndarray, exact: numpy.ndarray) -> float:
    return float(numpy.linalg.norm(forces - exact) / numpy.linalg.norm(exact))


def drift_of(energies: list[float], steps: int) -> float:
    """It is in kcal/mol a nanosecond. The first sample is left out, since the run settles there."""
    nanoseconds = numpy.linspace(0, steps * FEMTOSECONDS * 1e-6, len(energies))
    return float(numpy.polyfit(nanoseconds[1:], energies[1:], 1)[0])


class Ours:
    def __init__(self, program: Path, folder: Path, scratch: Path, warm_up: int) -> None:
        self.program, self.scratch = program, scratch
        left_out = r"(?im)^(temperature|timestep|fullElect|numsteps|output).*"
        deck = re.sub(left_out, "", (folder / "apoa1.namd").read_text())
        self.deck = re.sub(
            r"(?m)^(coordinates|structure|parameters)\s+(\S+)", rf"\1 {{{folder}/\2}}", deck
        )
        self.deck += f"timestep {FEMTOSECONDS}; rigidBonds all\n"
        bath = "langevin on; langevinTemp 300; langevinDamping 10"
        self.launch(
            "mixed", f"temperature 300; {bath}; outputEnergies 0; outputName warm; run {warm_up}"
        )

    def launch(self, precision: str, rest: str) -> list[list[str]]:
        deck = self.scratch / "deck"
        deck.write_text(self.deck + rest)
        command: list[str | Path] = [self.program, "namd", deck, "--precision", precision]
        return [line.split() for line in subprocess.check_output(command, text=True).splitlines()]

    def run(self, precision: str, steps: int) -> tuple[float, list[float], numpy.ndarray]:
        """Gives the seconds of a step, the total energies, and the forces before the first step."""
        log = self.launch(
            precision,
            "binCoordinates warm.coor; binVelocities warm.vel; outputName last\n"
            f"outputEnergies {steps // SAMPLES}; run 0; output onlyforces first; run {steps}",
        )
        seconds = next(float(words[5]) for words in log if words[1:2] == ["Benchmark"])
        energies = [float(words[11]) for words in log if words[:1] == ["ENERGY:"]]
        return seconds, energies[1:], vectors_in(self.scratch / "first.force")


class Theirs:
    def __init__(self, platform: str, folder: Path, scratch: Path) -> None:
        self.platform, self.scratch = platform, scratch
        self.system = their_system(folder, scratch)

    def run(self, precision: str, steps: int) -> tuple[float, list[float], numpy.ndarray]:
        integrator = openmm.VerletIntegrator(FEMTOSECONDS * unit.femtosecond)
        name = "Reference" if (self.platform, precision) == ("CPU", "double") else self.platform
        properties = {"Precision": precision} if self.platform != "CPU" else {}
        if self.platform == "CUDA":
            properties["UseBlockingSync"] = "false"
        platform = openmm.Platform.getPlatformByName(name)
        context = openmm.Context(self.system, integrator, platform, properties)
        context.setPositions(vectors_in(self.scratch / "warm.coor") * unit.angstrom)
        # NAMD's files have angstroms in 48.88821 fs.
        context.setVelocities(vectors_in(self.scratch / "warm.vel") * 100 / 48.88821)
        forces = context.getState(getForces=True).getForces(asNumpy=True)

        def energy() -> float:
            state = context.getState(getEnergy=True)
            return float(
                (state.getPotentialEnergy() + state.getKineticEnergy()).value_in_unit(KCAL)
            )

        integrator.step(10)  # The first steps load kernels.
        energies = [energy()]
        start = time.perf_counter()
        for _ in range(SAMPLES):
            integrator.step(steps // SAMPLES)
            energies.append(energy())
        return (
            (time.perf_counter() - start) / steps,
            energies,
            forces.value_in_unit(KCAL / unit.angstrom),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runnel", type=Path)
    parser.add_argument("folder", type=Path, help="with apoa1.namd and its files")
    parser.add_argument(
        "--platform", default="CUDA", help="OpenMM's; CPU has no true mixed precision"
    )
    parser.add_argument("--steps", type=int, default=4000)
    parser.add_argument("--mixed-steps", type=int, help="if mixed precision is to run for longer")
    parser.add_argument(
        "--warm-up", type=int, default=2000, help="steps in a bath, before all runs"
    )
    options = parser.parse_args()
    asked = {"double": options.steps, "mixed": options.mixed_steps or options.steps}
    steps = {precision: max(count // SAMPLES, 1) * SAMPLES for precision, count in asked.items()}
    folder = options.folder.resolve()
    with tempfile.TemporaryDirectory() as name:
        programs: dict[str, Ours | Theirs] = {
            "OpenMM": Theirs(options.platform, folder, Path(name)),
            "Runnel": Ours(options.runnel.resolve(), folder, Path(name), options.warm_up),
        }
        print(
            "| Program | Precision | ms a step | Forces against its double | Drift, kcal/mol/ns |"
        )
        print("|---|---|---|---|---|")
        for title, program in programs.items():
            runs = {precision: program.run(precision, count) for precision, count in steps.items()}
            for precision, (seconds, energies, forces) in runs.items():
                error = error_of(forces, runs["double"][2])
                drift = drift_of(energies, steps[precision])
                cells = f"{1e3 * seconds:.3f} | {error:.1e} | {drift:.1f}"
                print(f"| {title} | {precision} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
