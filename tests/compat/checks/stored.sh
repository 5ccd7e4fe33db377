# shellcheck shell=bash
# What the release wrote opens whole, and can be compared with what this build writes.
# shellcheck source=tests/compat/checks/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

cp -R "$compat/written/." .

# Every record is shown: none is skipped, and each rate is the one that was stored.
exits 0 runnel-site report records --title "Old results" --output report.html --output report.md \
  --output report.csv
has report.html '<html' 'Old results' 'hpl-1024'
has report.md 'Old results' 'md-eam-2048'
holds report.csv 'keys(r, "app case problem platform kernels settings finished newest status")' \
  'keys(r, "devices failures rate unit samples spread gflops_per_device flops_per_byte")' \
  'keys(r, "measured_efficiency measured_denominator datasheet_efficiency datasheet_denominator")' \
  'keys(r, "joules tuned_over_portable portability_by_ceiling portability_by_best_rate")' \
  'keys(r, "portability_platforms")' \
  'len(rs) == 23 and {x.app for x in rs} == {"hpl", "blocksparse", "md", "probe"}' \
  '{x.status for x in rs} == {"passed", "failed", "unchecked"}' \
  'any(x.case == "hpl-1024" and near(float(x.rate), 7.758, 1e-3) for x in rs)'
exits 0 runnel-site report records/imported.json
has out 30,?000
exits 0 runnel-site report baseline --output baseline.csv
holds baseline.csv '{x.case for x in rs} == {"hpl-1024", "blocksparse-water13-27", "md-lj-4000"}'

exits 0 runnel-site collect submitted/passed
exits 1 runnel-site collect submitted/failed
exits 0 runnel-site report submitted/passed/records --output submitted.csv
holds submitted.csv 'len(rs) == 1 and r.status == "passed"'

# Verdicts, from stored rates alone. A drop to a hundredth is beyond any noise.
new_run='r.pop("accepted", 0); r.run.id += "-new"; r.run.finished = "2040-01-01T00:00:00Z"'
edited baseline same.json "$new_run"
exits 0 runnel-site compare baseline same.json --tolerance 10 --junit same.xml
has same.xml '<testcase .*hpl-1024' '<testcase .*blocksparse-water13-27' '<testcase .*md-lj-4000'
edited same.json slow.json 'if r.app == "hpl": r.seconds *= 100; r.rate.value /= 100; \
  r.rate.samples = [sample / 100 for sample in r.rate.samples]'
exits 4 runnel-site compare baseline slow.json --junit slow.xml
has slow.xml '<failure'
exits 4 runnel-site compare baseline records/suite/*.hpl-1024.tuned.json
edited same.json wrong.json 'for number in r.fingerprint.values(): number.value += 1e6'
exits 1 runnel-site compare baseline wrong.json
exits 0 runnel-site compare baseline same.json records/suite/*.md-eam-2048.tuned.json
exits 5 runnel-site compare baseline same.json records/suite/*.md-eam-2048.tuned.json --strict
edited same.json future.json 'r.schema = 1000'
exits 2 runnel-site compare baseline future.json

exits 0 runnel-site accept extended records/suite
exits 0 runnel-site accept extended records/suite
exits 0 runnel-site compare extended records/suite
exits 0 runnel-site accept baseline slow.json --replace
exits 0 runnel-site compare baseline slow.json
exits 0 diff -r "$compat/written/baseline/20261229T073501Z" baseline/20261229T073501Z

# This build's answers against the release's. Another target's name keeps their rates apart.
cases=hpl-1024,blocksparse-water23-27,blocksparse-water13-27,md-lj-4000,md-ions-2048,md-eam-2048
exits 0 runnel suite --cases "$cases" --kernels tuned --repeats 1 --out today
edited today today.json 'r.build.target = "other"'
exits 0 runnel-site compare extended today.json
for app in hpl blocksparse md; do
  edited today.json moved.json \
    "for number in r.fingerprint.values(): number.value += 1e6 * (r.app == '$app')"
  exits 1 runnel-site compare extended moved.json
done

exits 0 runnel-site project records/two-ranks --gpus 8,64 --gpus-per-adapter 1,4 \
  --link measured,10gbe,hdr --scaling weak --json weak.json
has out 10gbe hdr
has weak.json '"hdr"'
exits 0 runnel-site project records/suite --case md-lj-4000 --link all --scaling strong
has out sdr ddr qdr fdr edr hdr ndr 1gbe 10gbe 25gbe 100gbe
exits 0 runnel-site project records/suite --case hpl-1024 --link records/two-ranks/probe.json
exits 0 runnel-site project records/suite --latency 2 --bandwidth 10 --message-rate 1
exits 2 runnel-site project records/suite --link no-such-link
