// Runnel's matrices in DBCSR, through its C interface.
#pragma once

#include <dbcsr.h>

#include <algorithm>
#include <array>

#include "runnel/blocksparse.hpp"

/// DBCSR's own driver deals the blocks out. Ranges of them keep a preset's neighbours together.
enum class DbcsrDistribution { cyclic, ranges };

/// All the ranks, as the Cartesian communicator that DBCSR works on.
class DbcsrGrid {
 public:
  DbcsrGrid(int p, int q, DbcsrDistribution distribution = DbcsrDistribution::cyclic)
      : shape_{p, q}, distribution_(distribution) {
    const std::array periodic{1, 1};
    MPI_Cart_create(MPI_COMM_WORLD, 2, shape_.data(), periodic.data(), 0, &communicator_);
    MPI_Comm_rank(communicator_, &rank_);
  }
  DbcsrGrid(const DbcsrGrid&) = delete;
  DbcsrGrid& operator=(const DbcsrGrid&) = delete;
  ~DbcsrGrid() { MPI_Comm_free(&communicator_); }

  MPI_Comm communicator() const { return communicator_; }
  int rank() const { return rank_; }

  std::vector<int> owners(const std::vector<int>& sizes, int axis) const {
    return (distribution_ == DbcsrDistribution::cyclic ? dealt_out : in_ranges)(sizes,
                                                                                shape_[axis]);
  }

 private:
  /// Each block joins the part with the least so far.
  static std::vector<int> dealt_out(const std::vector<int>& sizes, int parts) {
    std::vector<runnel::Index> extents(parts);
    std::vector<int> result;
    for (const int size : sizes) {
      const auto least = std::min_element(extents.begin(), extents.end());
      *least += size;
      result.push_back(static_cast<int>(least - extents.begin()));
    }
    return result;
  }

  static std::vector<int> in_ranges(const std::vector<int>& sizes, int parts) {
    const std::vector<runnel::Index> corners = runnel::blocksparse::corners_of(sizes);
    std::vector<int> result(sizes.size());
    for (std::size_t block = 0; block < sizes.size(); ++block) {
      result[block] = static_cast<int>(corners[block] * parts / corners.back());
    }
    return result;
  }

  std::array<int, 2> shape_;
  DbcsrDistribution distribution_;
  MPI_Comm communicator_ = MPI_COMM_NULL;
  int rank_ = 0;
};

class DbcsrMatrix {
 public:
  /// Every rank passes the whole matrix, and keeps the blocks that DBCSR places on it.
  DbcsrMatrix(const DbcsrGrid& grid, const runnel::blocksparse::HostBlockMatrix& whole)
      : grid_(grid) {
    create(whole);
    reserve_own_blocks(whole);
    for_each_block(whole, [&](int row, int column, const double* values) {
      if (!holds(row, column)) return;
      c_dbcsr_put_block2d_d(matrix_, row, column, values, whole.row_sizes[row],
                            whole.column_sizes[column], nullptr, nullptr);
    });
    c_dbcsr_finalize(matrix_);
  }
  DbcsrMatrix(const DbcsrMatrix&) = delete;
  DbcsrMatrix& operator=(const DbcsrMatrix&) = delete;
  ~DbcsrMatrix() {
    c_dbcsr_release(&matrix_);
    c_dbcsr_distribution_release(&distribution_);
  }

  void multiply(const DbcsrMatrix& a, const DbcsrMatrix& b,
                const runnel::blocksparse::MultiplyOptions& options) {
    const auto letter = [](runnel::Op op) { return op == runnel::Op::none ? 'N' : 'T'; };
    c_dbcsr_multiply_d(letter(options.op_a), letter(options.op_b), options.alpha, a.matrix_,
                       b.matrix_, options.beta, matrix_, nullptr, nullptr, nullptr, nullptr,
                       nullptr, nullptr, &options.retain_sparsity,
                       options.filter_eps > 0 ? &options.filter_eps : nullptr, nullptr);
  }

  // Both are collective, and cover the whole matrix.
  runnel::blocksparse::Checksums checksums() const {
    const bool by_position = true;
    return {c_dbcsr_checksum(matrix_, nullptr, nullptr),
            c_dbcsr_checksum(matrix_, nullptr, &by_position)};
  }
  int blocks() const {
    int count = c_dbcsr_get_num_blocks(matrix_);
    MPI_Allreduce(MPI_IN_PLACE, &count, 1, MPI_INT, MPI_SUM, grid_.communicator());
    return count;
  }

 private:
  static char type_of(runnel::blocksparse::Symmetry symmetry) {
    using runnel::blocksparse::Symmetry;
    if (symmetry == Symmetry::none) return dbcsr_type_no_symmetry;
    return symmetry == Symmetry::symmetric ? dbcsr_type_symmetric : dbcsr_type_antisymmetric;
  }

  void create(const runnel::blocksparse::HostBlockMatrix& whole) {
    std::vector<int> row_owners = grid_.owners(whole.row_sizes, 0);
    std::vector<int> column_owners = grid_.owners(whole.column_sizes, 1);
    const auto rows = static_cast<int>(row_owners.size());
    const auto columns = static_cast<int>(column_owners.size());
    c_dbcsr_distribution_new(&distribution_, grid_.communicator(), row_owners.data(), rows,
                             column_owners.data(), columns);
    c_dbcsr_create_new(&matrix_, "matrix", distribution_, type_of(whole.symmetry),
                       whole.row_sizes.data(), rows, whole.column_sizes.data(), columns, nullptr,
                       nullptr, nullptr, nullptr, nullptr, nullptr);
  }

  void reserve_own_blocks(const runnel::blocksparse::HostBlockMatrix& whole) {
    std::vector<int> rows;
    std::vector<int> columns;
    for_each_block(whole, [&](int row, int column, const double* /*values*/) {
      if (!holds(row, column)) return;
      rows.push_back(row);
      columns.push_back(column);
    });
    if (rows.empty()) return;
    c_dbcsr_reserve_blocks(matrix_, rows.data(), columns.data(), static_cast<int>(rows.size()));
  }

  bool holds(int row, int column) const {
    int owner = 0;
    c_dbcsr_get_stored_coordinates(matrix_, row, column, &owner);
    return owner == grid_.rank();
  }

  const DbcsrGrid& grid_;
  dbcsr_distribution distribution_ = nullptr;
  dbcsr_matrix matrix_ = nullptr;
};
