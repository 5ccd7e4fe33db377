# shellcheck shell=bash
# The command lines of runnel-site that describe a cluster, run jobs and import logs.
# shellcheck source=tests/compat/checks/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

exits 0 runnel-site --help
exits 2 runnel-site no-such-command

exits 0 runnel-site discover --from sinfo.txt --map mystery=h100 --output found.toml
has found.toml '^scheduler = "slurm"' '^target = "a100"' '^target = "v100"' '^target = "h100"'
exits 2 runnel-site discover --from scontrol.txt --output found.toml
exits 0 runnel-site discover --from scontrol.txt --output found.toml --force
has found.toml '^target = "h100"' '^gpus_per_node = 4'
exits 0 runnel-site discover --from pbsnodes.txt
has out '^scheduler = "pbs"' '^target = "v100"'
exits 2 runnel-site discover --from melt.in

# The checkout, but with a build.sh that only links to the installed program.
mkdir checkout
for entry in "$(cache_entry CMAKE_HOME_DIRECTORY)"/*; do
  [[ ${entry##*/} == build || ${entry##*/} == build.sh ]] || ln -s "$entry" checkout
done
cp stand-in-build.sh checkout/build.sh
chmod +x checkout/build.sh
checkout=(--source checkout)

for shipped in local sapelo2 casper; do
  exits 0 runnel-site submit "$shipped" "${checkout[@]}" --out "$shipped" --dry-run
  exits 0 ls "$shipped"/jobs/*.sh
done
exits 0 runnel-site submit every-key.toml "${checkout[@]}" --out keys --dry-run --size full
has keys/jobs/a100.sh '^#SBATCH --partition=gpu$' '^#SBATCH --account=physics$' \
  '^#SBATCH --gres=gpu:A100:4$' '^#SBATCH --constraint=fast$' '^#SBATCH --mem=128G$' \
  '^#SBATCH --time=(1-02|26):00:00$' '^#SBATCH --qos=high$' 'cuda/12' 'my-launcher 1 4 4 16' \
  'doctor' 'suite --size full'
exits 0 runnel-site submit every-key.toml "${checkout[@]}" --model a100 --out flags --dry-run \
  --nodes 3 --gpus-per-node 2 --partition short --account chemistry --time-limit 00:10:00 \
  --max-queued-jobs 2 --wait 1 --no-doctor -- hpl --n auto
has flags/jobs/a100.sh '^#SBATCH --nodes=3$' '^#SBATCH --gres=gpu:A100:2$' \
  '^#SBATCH --partition=short$' '^#SBATCH --account=chemistry$' '^#SBATCH --time=00:10:00$' \
  'hpl --n auto'
[[ ! -e flags/jobs/v100.sh ]] || fail "--model did not leave v100 out"
exits 0 runnel-site submit every-key.toml "${checkout[@]}" --model a100 --out sweep --dry-run \
  --sweep --from sinfo.txt --size smoke
cat sweep/jobs/*.sh >sweep.txt
has sweep.txt '^#SBATCH --nodelist=a01$' '^#SBATCH --nodelist=a02$' 'RUNNEL_DEVICE=3'
sed 's/^partition/partitoin/' every-key.toml >misspelt.toml
exits 2 runnel-site submit misspelt.toml "${checkout[@]}" --out misspelt --dry-run

# The profiles that the release's `discover` wrote.
exits 0 runnel-site submit "$compat/written/slurm.toml" "${checkout[@]}" --out slurm --dry-run
cat slurm/jobs/*.sh >slurm.txt
has slurm.txt '^#SBATCH --gres=gpu:A100:4$' '^#SBATCH --gres=gpu:v100:2$' \
  '^#SBATCH --gres=gpu:mystery:1$'
exits 0 runnel-site submit "$compat/written/pbs.toml" "${checkout[@]}" --out pbs --dry-run
has pbs/jobs/v100.sh '^#PBS -q gpu$' '^#PBS -l select=1:.*ngpus=4.*gpu_type=v100'

exits 3 runnel-site submit here.toml "${checkout[@]}" --out unbuilt -- hpl --n 64
exits 3 env STAND_IN_FAILS=1 runnel-site build here.toml "${checkout[@]}"
exits 0 runnel-site build here.toml "${checkout[@]}" --model cpu
for _ in first again; do
  exits 0 runnel-site submit here.toml "${checkout[@]}" --out ran -- hpl --n 64
  holds ran/records 'len(rs) == 1 and r.status == "passed" and r.problem.n == 64'
done
exits 0 runnel-site collect ran
exits 2 runnel-site submit here.toml "${checkout[@]}" --out ran -- hpl --n 65
exits 1 runnel-site submit here.toml "${checkout[@]}" --out wrong -- md -in melt.in -var dt 1000
exits 2 runnel-site submit here.toml "${checkout[@]}" --out bad --no-doctor -- hpl absent.dat
exits 2 runnel-site collect checkout

exits 0 runnel-site import hpl.out --output hpl.json --device "NVIDIA H100 80GB HBM3" \
  --program rocHPL --host n07 --finished 2026-01-31T23:59:59Z
holds hpl.json 'r.app == "hpl" and r.status == "passed" and "imported" in r and "rocHPL" in str(r)' \
  'r.problem.n == 30000 and near(r.rate.value, 9000, 1e-3) and r.run.host == "n07"' \
  'r.device.name == "NVIDIA H100 80GB HBM3" and r.run.finished == "2026-01-31T23:59:59Z"'
exits 0 runnel-site import lammps.out hpl.out
holds out 'len(rs) == 2 and r.app == "md" and r.problem.atoms == 4000 and r.seconds == 0.25'
sed 's/PASSED/FAILED/' hpl.out >failed.out
exits 1 runnel-site import failed.out --output failed.json
holds failed.json 'r.status == "failed" and "rate" not in r'
exits 2 runnel-site import melt.in --output nothing.json
[[ ! -e nothing.json ]] || fail "a refused log left records"
