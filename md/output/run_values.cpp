#include "runnel/md/output/run_values.hpp"

#include <utility>

#include "runnel/md/model/refusals.hpp"

namespace runnel::md::internal {
namespace {

/// For a compute or a fix. Like the others below, it reaches the digests in stored records.
constexpr double stand_in = 1.3;

}  // namespace

void RunValues::begin_run(const System& system, const ThermoStyle& style, bool minimizes,
                          const std::function<void()>& rehearse) {
  is_per_atom_ = style.per_atom.value_or(system.units.reduced());
  temperature_ = style.temperature;
  pressure_ = style.pressure;
  computes.named(temperature_, Compute::temp);
  computes.named(pressure_, Compute::pressure);
  computes.begin_run(system);
  wanted_ = Wanted{{temperature_, pressure_}, minimizes};
  try {
    computes.needs_of(pressure_, system);
    rehearse();
  } catch (const InputError&) {
    wanted_.reset();
    throw;
  }
  plan_measurements(system, minimizes);
}

void RunValues::plan_measurements(const System& system, bool minimizes) {
  const Wanted wanted = std::exchange(wanted_, std::nullopt).value();
  measured_ = {Needs::thermo, wanted.details};
  statistics_.clear();
  for (const std::string& id : wanted.computes) {
    computes.add_statistics(id, system, minimizes, statistics_);
    measured_.parts = std::max(measured_.parts, computes.needs_of(id, system));
  }
}

void RunValues::take(const Thermo& thermo, const System& system) {
  latest_ = thermo;
  shown_ = computes.seen_through(temperature_, pressure_, {system, thermo, computed_});
}

void RunValues::take_stand_ins(Index steps) {
  // They have the usual signs, since commands check their arguments' ranges. Each run is warmer
  // than the last, so that a difference between two is not zero.
  const double warmth = latest_ ? latest_->temperature + 0.1 : 1.1;
  shown_ = {warmth, -13 / warmth, -1.7, 1.9 * warmth, {2.3, 2.9, 3.1, 3.7, 4.1, 4.3}, steps, 4.7};
  shown_.force_norm = shown_.largest_force = stand_in;
  latest_ = shown_;
}

bool RunValues::is_measured(const std::string& name, Measurements needed,
                            const System& system) const {
  if (wanted_) {
    wanted_->details = wanted_->details || needed.details;
    return false;
  }
  if (!latest_) throw InputError("'" + name + "' has no value before a run");
  const bool has_results =
      needs_results() &&
      (has_stand_ins || static_cast<Index>(computed_.forces.size()) == system.atoms.size());
  const bool lacks_results =
      needed.parts == Needs::forces_and_energies && system.share.most(has_results ? 0 : 1) > 0;
  if (lacks_results || (needed.details && !measured_.details))
    throw InputError("'" + name + "' has no value here, unless the last run's thermo_style has it");
  return !has_stand_ins;
}

double RunValues::value_of_fix(const std::string& name, const Reference& reference,
                               const System& system) const {
  const auto found = fixes.find(reference.id);
  require(found != fixes.end(), "a run with fix " + reference.id);
  const auto [kind, number] = found->second;
  reference.require_shape(kind == FixOutput::energy_taken,
                          kind == FixOutput::replaced_force ? 3 : 0);
  if (!is_measured(name, {Needs::thermo, true}, system)) return stand_in;
  if (reference.element) return shown_.replaced_forces.at(number)[*reference.element - 1];
  // A minimisation has no integrators.
  return number < shown_.energies_taken.size() ? shown_.energies_taken[number] : 0;
}

double RunValues::value_of(const std::string& name, const System& system, Index atoms) const {
  if (const std::optional<Reference> reference = Reference::in(name)) {
    if (reference->is_to_fix) return value_of_fix(name, *reference, system);
    const Needs needs = computes.needs_of(reference->id, system);
    const Compute& compute = computes.named(reference->id);
    reference->require_shape(compute.has_scalar(), compute.vector_length());
    if (wanted_) wanted_->computes.insert(reference->id);
    if (!is_measured(name, {needs}, system)) return stand_in;
    return computes.value(*reference, {system, latest_.value_or(Thermo()), computed_});
  }
  const ThermoKeyword& known = thermo_keyword(name);
  if (known.kind >= ThermoKeyword::measured)
    is_measured(name, {Needs::thermo, known.is_detail}, system);
  const double value = known.value({system, shown_, static_cast<double>(atoms), facts});
  return known.kind == ThermoKeyword::energy && is_per_atom_ ? value / static_cast<double>(atoms)
                                                             : value;
}

double RunValues::value_in_column(const std::string& name, const System& system,
                                  Index atoms) const {
  const double value = value_of(name, system, atoms);
  const std::optional<Reference> reference = Reference::in(name);
  const bool is_extensive =
      reference && (reference->is_to_fix || computes.named(reference->id).is_extensive(*reference));
  return is_extensive && is_per_atom_ ? value / static_cast<double>(atoms) : value;
}

}  // namespace runnel::md::internal
