#include <gtest/gtest.h>

#include "runnel/core/job/job.hpp"
#include "tests/helpers.hpp"

int main(int argc, char** argv) try {
  testing::InitGoogleTest(&argc, argv);
  runnel::JobOptions options;
  options.share_devices = true;
  options.allow_arch_mismatch = true;
  options.gpu_aware_mpi = runnel::test::has_gpu_aware_mpi();
  const runnel::Job job(options);
  return RUN_ALL_TESTS();
} catch (const std::exception& error) {
  runnel::end_job(error);
}
