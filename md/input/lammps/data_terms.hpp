#pragma once

#include "runnel/md/input/lammps/data_lines.hpp"

namespace runnel::md::internal {

/// Reads what a data file says of bonds, angles, dihedrals and impropers.
class TermReader {
 public:
  TermReader(DataLines& lines, System& system) : lines_(lines), system_(system) {}

  // Both return false for a line or a section that is not about the atom style's terms.
  bool read_header_line(const std::string& count, const std::string& what);
  bool read_section(const std::string& name);

  void require_all_sections() const;

 private:
  void read_terms(TermKind kind);
  void read_coefficients(TermKind kind);

  DataLines& lines_;
  System& system_;
  std::array<Index, term_kinds.size()> counts_{};
};

}  // namespace runnel::md::internal
