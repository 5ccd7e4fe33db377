# shellcheck shell=bash
# The command lines of runnel and xhpl, and the keys of their records.
# shellcheck source=tests/compat/checks/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

job=(--share-devices --allow-arch-mismatch --gpu-aware-mpi --no-telemetry --watchdog 300)
every=("${job[@]}" --one-lane --kernels portable --trace trace.json)
passed='all(x.schema == 1 and x.status == "passed" and x.rate.value > 0 for x in rs)'
whole='keys(r, "app seconds work device_share problem answer profile fingerprint run device devices")
  and keys(r, "build environment") and keys(r.work, "flops bytes") and keys(r.rate, "value unit")
  and keys(r.run, "id finished host ranks nodes threads kernels one_lane gpu_aware_mpi")
  and keys(r.devices[0], "host name uuid") and keys(r.build, "version target modules")
  and all(keys(number, "value tolerance") for number in r.fingerprint.values())'

exits 0 runnel --version
exits 0 runnel --help
exits 2 runnel no-such-command
exits 2 runnel hpl --no-such-flag

# HPL.
exits 0 mpiexec -n 2 xhpl --json hpl.json
has out '^WR11C2R4 +120 +32 +1 +2 ' '^WR11C2R4 +120 +32 +2 +1 ' 'PASSED'
holds hpl.json "$passed" "$whole" 'len(rs) == 2 and r.app == "hpl" and r.rate.unit == "GFLOP/s"' \
  'keys(r.problem, "n nb p q variant precision") and r.answer.residual < r.answer.threshold == 16' \
  'keys(r.profile, "offloaded host_lane_share")' \
  'keys(r.profile.exposed_seconds, "panel swaps messages solve")'
exits 0 runnel hpl HPL.dat --n 90 --nb 16 --p 1 --q 1 --progress --json hpl.json "${every[@]}"
holds hpl.json "$passed" '(r.problem.n, r.problem.nb, r.problem.p, r.problem.q) == (90, 16, 1, 1)' \
  'r.run.kernels == "portable" and r.run.one_lane and "telemetry" not in r'
holds trace.json 'len(r.traceEvents) > 0'
exits 0 runnel hpl --n auto --device-memory 32MiB --kernels tuned --json hpl.json
holds hpl.json "$passed" '0 < 8 * r.problem.n ** 2 <= 32 * 2 ** 20'
exits 0 runnel hpl --n 200 --nb 32 --split 0.5 --precision double --json hpl.json
holds hpl.json "$passed" 'r.profile.offloaded'
exits 0 env CUDA_DGEMM_SPLIT=0.5 CUDA_DTRSM_SPLIT=0.5 runnel hpl --n 200 --nb 32 --json hpl.json
holds hpl.json "$passed" 'r.profile.offloaded'
for precision in mixed mixed-tf32; do
  exits 0 runnel hpl --n 100 --precision "$precision" --json hpl.json
  holds hpl.json "$passed" 'keys(r.answer.refinement, "plain_steps gmres_steps fell_back")'
done
exits 0 runnel hpl HPL.dat --check-input
sed 's/^16.0 /1e-9 /' HPL.dat >strict.dat
exits 1 runnel hpl strict.dat --p 1 --q 1 --json hpl.json
has out FAILED
holds hpl.json 'r.status == "failed" and not {"rate", "seconds", "profile"} & set(r)'
sed 's/^16.0 /-1 /' HPL.dat >unchecked.dat
exits 0 runnel hpl unchecked.dat --p 1 --q 1 --json hpl.json
holds hpl.json 'r.status == "unchecked"'
exits 2 runnel hpl absent.dat
exits 2 runnel hpl --n 100 --json absent/hpl.json
exits 3 xhpl

# Block-sparse.
exits 0 mpiexec -n 2 runnel blocksparse small.perf --json sparse.json
holds sparse.json "$passed" "$whole" 'r.app == "blocksparse"' \
  'keys(r.problem, "file m n k filter_eps flops p q repetitions host_to_host")' \
  'keys(r.answer, "checksum position_checksum blocks occupancy")' \
  'keys(r.profile, "stacks products dense_gemms messages message_bytes")'
exits 0 runnel blocksparse small.perf --check-input
sed '$s/.*/1.0/' small.perf >wrong.perf
exits 1 runnel blocksparse wrong.perf
exits 0 runnel blocksparse --preset water23 --molecules 8 --dense off --no-matrix-instructions \
  --host-to-host --repetitions 2 --json sparse.json
holds sparse.json "$passed" 'r.problem.preset == "water23" and r.problem.molecules == 8' \
  'r.problem.m == 184 and r.problem.filter_eps == 1e-6 and r.problem.repetitions == 2' \
  'r.problem.host_to_host'
exits 0 runnel blocksparse --preset mixed --molecules 8 --filter-eps 1e-8 --dense auto \
  --json sparse.json "${every[@]}"
holds sparse.json "$passed" 'r.problem.m == 232 and r.problem.filter_eps == 1e-8'
exits 0 runnel blocksparse --preset water13 --molecules 8 --purify --json sparse.json
holds sparse.json "$passed" 'near(r.answer.trace, 32, 1e-4) and r.problem.purify' \
  'keys(r.answer, "band_energy idempotency iterations")'
exits 0 runnel blocksparse --a a.mtx --b b.mtx --block-sizes sizes.txt --alpha 2 --transpose-a \
  --transpose-b --dense on --output c.mtx --json sparse.json
holds sparse.json "$passed" 'keys(r.problem, "a b block_sizes alpha transpose_a transpose_b")' \
  'near(r.answer.checksum, 308)'
exits 0 runnel blocksparse --a c.mtx --block-sizes sizes.txt --json sparse.json
holds sparse.json 'near(r.answer.checksum, 44624)'
exits 0 runnel blocksparse --a b.mtx --block-sizes sizes.txt --purify --mu 2.5 --occupied 2 \
  --json sparse.json
holds sparse.json 'r.problem.chemical_potential == 2.5 and near(r.answer.band_energy, 0.5, 1e-6)'
exits 1 runnel blocksparse --a b.mtx --block-sizes sizes.txt --purify --mu 2.5 --occupied 1
exits 2 runnel blocksparse --preset no-such-preset

# MD. The energies and pressures are also LAMMPS's.
melted='near(r.answer.total_energy, -4.980134051, 1e-7) and near(r.answer.pressure, 0.1187262903, 1e-7)'
exits 0 mpiexec -n 2 runnel md -in melt.in --json md.json
has log.lammps 'Step +Temp' '^Loop time of .* on 2 procs for 20 steps with 500 atoms' '^Pair ' \
  '^Neigh ' '^Comm ' '^Output ' '^Modify '
has out '^Loop time of '
holds md.json "$passed" "$whole" "$melted" 'r.app == "md" and r.answer.step == 20' \
  'keys(r.problem, "file atoms steps units pair_style commands")' \
  'keys(r.answer, "temperature pair_energy neighbor_builds")' \
  'keys(r.profile, "pair_seconds neighbor_seconds exposed_seconds hidden_seconds")' \
  'keys(r.profile, "messages message_bytes messages_up_to_bytes")'
exits 0 runnel md -in melt.in -k on g 1 -sf kk -pk kokkos neigh full -echo none -log none \
  -screen screen.txt --json md.json "${every[@]}"
holds md.json "$melted"
has screen.txt '^Loop time of '
exits 0 runnel md -in melt.in -var cells 4 -var steps 3 -log small.log -screen none
has small.log 'for 3 steps with 256 atoms'
[[ ! -s out ]] || fail "-screen none printed something"
exits 0 runnel md -in melt.in --check-input
exits 0 runnel md -in commands.in --json md.json
holds md.json "$passed" 'len(rs) == 3 and rs[1].problem.steps_before == 10' \
  'all(near(x.answer.total_energy, e, 1e-7) for x, e in zip(rs, [-3.32222141, -3.31935618, -4.43725392]))'
has out '^atoms 256, root 1.414$'
has atom.dump '^ITEM: ATOMS id type x y z ix iy iz'
has frame.10.xyz '^Ar '
has custom.dump '^ITEM: ATOMS id type element mass q x xs xu ix vx fx'
mkdir potentials
mv ./*.eam* potentials
exits 0 env LAMMPS_POTENTIALS=potentials runnel md -in metals.in --json md.json
holds md.json "$passed" '[x.problem.pair_style for x in rs] == ["eam", "eam/alloy", "eam/fs"]' \
  'all(near(x.answer.total_energy, e, 1e-7) for x, e in zip(rs, [-17.2421075, -208.555642, -206.201583]))'
exits 1 runnel md -in melt.in -var dt 1000
echo no_such_command >bad.in
exits 2 runnel md -in bad.in

# The doctor, the probes and the suite.
exits 0 runnel doctor
exits 0 mpiexec -n 2 runnel doctor --share-devices --allow-arch-mismatch --gpu-aware-mpi
exits 3 env SLURM_STEP_NUM_TASKS=4 runnel doctor
exits 0 runnel suite --list --size full
while read -r name; do has out "(^| )$name( |$)"; done <cases.txt
exits 0 mpiexec -n 2 runnel probe --cases probe-launch,probe-link-latency --repeats 1 --json probe.json
holds probe.json "$passed" 'all(x.app == "probe" and "probe" in x.problem for x in rs)' \
  'keys(rs[-1].profile, "senders by_size") and rs[-1].problem.between_nodes == False'
exits 0 runnel suite --size smoke --cases md-ions-2048,blocksparse-water13-27 --kernels both \
  --repeats 2 --out suite "${job[@]}"
holds suite "$passed" 'len(rs) == 4 and all(x.suite == "smoke" for x in rs)' \
  'all(len(x.rate.samples) == 2 and x.rate.spread >= 0 for x in rs)'
exits 0 ls suite/*.md-ions-2048.tuned.json suite/*.md-ions-2048.portable.json
exits 0 runnel suite --size nightly --cases hpl-1024 --kernels tuned --repeats 1 --out tuned
holds tuned 'len(rs) == 1 and r.case == "hpl-1024" and r.run.kernels == "tuned"'
exits 2 runnel suite --cases no-such-case --out none
