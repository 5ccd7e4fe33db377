// Runnel's matrices in DBCSR, through its C interface, on one rank.
#pragma once

#include <dbcsr.h>

#include "runnel/blocksparse/multiply.hpp"

class DbcsrMatrix {
 public:
  explicit DbcsrMatrix(const runnel::blocksparse::HostBlockMatrix& matrix) {
    const auto rows = static_cast<int>(matrix.row_sizes.size());
    const auto columns = static_cast<int>(matrix.column_sizes.size());
    std::vector<int> owners(std::max(rows, columns));
    const std::array shape{1, 1};
    MPI_Cart_create(MPI_COMM_WORLD, 2, shape.data(), shape.data(), 0, &grid_);
    c_dbcsr_distribution_new(&distribution_, grid_, owners.data(), rows, owners.data(), columns);
    c_dbcsr_create_new(&matrix_, "matrix", distribution_, dbcsr_type_no_symmetry,
                       matrix.row_sizes.data(), rows, matrix.column_sizes.data(), columns, nullptr,
                       nullptr, nullptr, nullptr, nullptr, nullptr);
    std::vector<int> block_rows;
    for_each_block(matrix, [&](int row, int, const double*) { block_rows.push_back(row); });
    if (!block_rows.empty()) {
      c_dbcsr_reserve_blocks(matrix_, block_rows.data(), matrix.columns.data(),
                             static_cast<int>(block_rows.size()));
    }
    for_each_block(matrix, [&](int row, int column, const double* values) {
      c_dbcsr_put_block2d_d(matrix_, row, column, values, matrix.row_sizes[row],
                            matrix.column_sizes[column], nullptr, nullptr);
    });
    c_dbcsr_finalize(matrix_);
  }
  DbcsrMatrix(const DbcsrMatrix&) = delete;
  DbcsrMatrix& operator=(const DbcsrMatrix&) = delete;
  ~DbcsrMatrix() {
    c_dbcsr_release(&matrix_);
    c_dbcsr_distribution_release(&distribution_);
    MPI_Comm_free(&grid_);
  }

  void multiply(const DbcsrMatrix& a, const DbcsrMatrix& b,
                const runnel::blocksparse::MultiplyOptions& options) {
    const auto letter = [](runnel::Op op) { return op == runnel::Op::none ? 'N' : 'T'; };
    c_dbcsr_multiply_d(letter(options.op_a), letter(options.op_b), options.alpha, a.matrix_,
                       b.matrix_, options.beta, matrix_, nullptr, nullptr, nullptr, nullptr,
                       nullptr, nullptr, &options.retain_sparsity,
                       options.filter_eps > 0 ? &options.filter_eps : nullptr, nullptr);
  }

  double checksum() const { return c_dbcsr_checksum(matrix_, nullptr, nullptr); }
  int blocks() const { return c_dbcsr_get_num_blocks(matrix_); }

 private:
  MPI_Comm grid_ = MPI_COMM_NULL;
  dbcsr_distribution distribution_ = nullptr;
  dbcsr_matrix matrix_ = nullptr;
};
