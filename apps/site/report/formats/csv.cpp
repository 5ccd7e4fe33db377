#include "apps/site/report/figures.hpp"
#include "apps/site/report/sections.hpp"
#include "runnel/support/statistics.hpp"

namespace runnel::site::report {
namespace {

/// A spreadsheet takes a cell that starts with one of `=+-@` for a formula, even between quotes.
std::string text_cell(const std::string& text) {
  std::string cell;
  for (const char character : text)
    cell.append(character == '"' ? 2 : 1, blank_if_control(character));
  const std::size_t first = cell.find_first_not_of(' ');
  if (first == std::string::npos) return "";
  const bool is_formula = std::string_view("=+-@").find(cell[first]) != std::string::npos;
  return fmt::format("\"{}{}\"", is_formula ? "'" : "", cell);
}

/// A row names its own columns, so that the header cannot disagree with it.
struct CsvRow {
  void text(const std::string& column, const std::string& value) { add(column, text_cell(value)); }
  void number(const std::string& column, std::optional<double> value) {
    add(column, value ? fmt::format("{:.9g}", *value) : "");
  }
  void efficiency(const std::string& ceiling, const std::optional<Efficiency>& share) {
    number(ceiling + "_efficiency", share ? std::optional(share->fraction) : std::nullopt);
    text(ceiling + "_denominator", share ? share->denominator : "");
  }
  void add(const std::string& column, const std::string& cell) {
    columns.push_back(column);
    cells.push_back(cell);
  }

  std::vector<std::string> columns;
  std::vector<std::string> cells;
};

CsvRow row_of(const Case& entry, const Series& series, const Result& result,
              const Ceilings& ceilings) {
  const bool newest = &result == &series.newest();
  const auto only_if = [](bool known, double value) {
    return known ? std::optional(value) : std::nullopt;
  };
  CsvRow row;
  row.text("app", entry.app);
  row.text("case", entry.name);
  row.text("problem", entry.problem.dump());
  row.text("platform", series.platform);
  row.text("kernels", series.kernels);
  row.text("settings", series.settings);
  row.text("finished", result.runs.front()->finished());
  row.number("newest", newest ? 1 : 0);
  row.text("status", result.verdict());
  row.number("devices", static_cast<double>(result.runs.size()));
  row.number("failures", static_cast<double>(result.failures));
  row.number("rate", result.rate);
  row.text("unit", result.rate ? result.record->unit() : "");
  row.number("samples", static_cast<double>(result.samples.size()));
  row.number("spread", only_if(result.samples.size() > 1, spread(result.samples)));
  row.number("gflops_per_device", gflops_per_device(result));
  row.number("flops_per_byte", result.flops_per_byte);
  row.efficiency("measured", ceilings.of_measured(result));
  row.efficiency("datasheet", ceilings.of_datasheet(result));
  row.number("joules", result.joules);

  const Series* tuned = newest ? entry.tuned_twin(series) : nullptr;
  row.number("tuned_over_portable",
             tuned != nullptr ? std::optional(*tuned->newest().rate / *result.rate) : std::nullopt);
  Portability portability;
  if (newest && !series.imported) {
    portability = portability_of(entry, series.kernels, ceilings).value_or(portability);
  }
  row.number("portability_by_ceiling", portability.architectural);
  row.number("portability_by_best_rate", portability.application);
  row.text("portability_platforms", listed(portability.platforms, "; "));
  return row;
}

}  // namespace

std::string to_csv(const ResultSet& results) {
  const Ceilings ceilings(results);
  const auto line_of = [](const auto& parts) {
    return fmt::format("{}\r\n", fmt::join(parts, ","));
  };
  std::string text;
  for (const Case& entry : results.cases) {
    for (const Series& series : entry.series) {
      for (const Result& result : series.history) {
        const CsvRow row = row_of(entry, series, result, ceilings);
        if (text.empty()) text = line_of(row.columns);
        text += line_of(row.cells);
      }
    }
  }
  return text;
}

}  // namespace runnel::site::report
