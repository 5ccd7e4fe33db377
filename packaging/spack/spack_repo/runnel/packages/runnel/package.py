"""Runnel for Spack 1.0 or later. docs/packaging.md says how to use it, and how far it was tried."""

from pathlib import Path

from spack.package import conflicts, depends_on, license, requires, variant, version
from spack_repo.builtin.build_systems.cmake import CMakePackage
from spack_repo.builtin.build_systems.cuda import CudaPackage
from spack_repo.builtin.build_systems.rocm import ROCmPackage

# The presets of CMakePresets.json. Any other architecture is its own target.
TARGETS = {
    "sm_60": "p100",
    "sm_70": "v100",
    "sm_80": "a100",
    "sm_90": "h100",
    "gfx90a": "mi250x",
    "gfx942": "mi300x",
}


class Runnel(CMakePackage, CudaPackage, ROCmPackage):
    """A task-and-stream runtime on Kokkos, with LU, block-sparse and MD mini-apps."""

    # The source is the checkout that holds this file.
    git = Path(__file__).resolve().parents[6].as_uri()

    license("Apache-2.0")
    version("main", branch="main")

    variant("apu", default=False, when="+rocm amdgpu_target=gfx942", description="For the MI300A")

    conflicts("+cuda +rocm")
    conflicts("cuda_arch=none", when="+cuda", msg="Name the card, as in cuda_arch=80")
    conflicts("amdgpu_target=none", when="+rocm", msg="Name the card, as in amdgpu_target=gfx90a")
    conflicts("%gcc@:10", msg="Runnel needs std::from_chars for reals")
    requires("^openblas threads=openmp", when="~cuda ~rocm ^[virtuals=blas] openblas")

    depends_on("cxx", type="build")
    depends_on("cmake@3.21:", type="build")
    depends_on("pkgconfig", type="build")
    for library in ("mpi", "blas", "hwloc", "tcl@8.6", "zlib-api", "fmt", "cli11", "nlohmann-json"):
        depends_on(library)
    depends_on("tomlplusplus")
    depends_on("kokkos-kernels")
    depends_on("kokkos@4.6:")

    depends_on("kokkos +openmp ~cuda ~rocm", when="~cuda ~rocm")
    depends_on("fftw precision=float,double", when="~cuda ~rocm")
    depends_on("rocblas", when="+rocm")
    depends_on("rocfft", when="+rocm")
    depends_on("kokkos +apu", when="+apu")
    # Kokkos allows one architecture for each build, and so holds Runnel to one.
    for arch in CudaPackage.cuda_arch_values:
        depends_on(f"kokkos +cuda +wrapper cuda_arch={arch}", when=f"+cuda cuda_arch={arch}")
    for arch in ROCmPackage.amdgpu_targets:
        depends_on(f"kokkos +rocm amdgpu_target={arch}", when=f"+rocm amdgpu_target={arch}")

    def cmake_args(self) -> list[str]:
        spec = self.spec
        settings = {"RUNNEL_TESTS": "OFF", "RUNNEL_EXAMPLES": "OFF"}
        if spec.satisfies("^kokkos@5:"):
            settings["CMAKE_CXX_STANDARD"] = "20"
        if spec.satisfies("+cuda"):
            backend, architecture = "cuda", "sm_" + spec.variants["cuda_arch"].value[0]
        elif spec.satisfies("+rocm"):
            backend, architecture = "hip", spec.variants["amdgpu_target"].value[0]
            settings["CMAKE_CXX_COMPILER"] = spec["hip"].hipcc
        else:
            backend, architecture = "host", ""
        target = "mi300a" if spec.satisfies("+apu") else TARGETS.get(architecture, architecture)
        settings["RUNNEL_TARGET"] = target or "host"
        settings["RUNNEL_BACKEND"] = backend
        settings["RUNNEL_ARCHITECTURE"] = architecture
        settings["Kokkos_ROOT"] = spec["kokkos"].prefix
        return [self.define(name, value) for name, value in settings.items()]
