#include "runnel/backends/wavefronts/scheduler.hpp"

#include <algorithm>
#include <boost/context/fiber.hpp>
#include <boost/context/pooled_fixedsize_stack.hpp>
#include <optional>
#include <vector>

#include "runnel/support/error.hpp"

namespace runnel::backend::wavefronts {
namespace {

using Fiber = boost::context::fiber;

struct Thread {
  Place place{};
  Fiber fiber;  ///< Empty once the kernel has returned.
  Fiber scheduler;
  std::optional<Party> awaited;
  Offer offer;
  const Offer* wavefronts_offers = nullptr;
};

thread_local Thread* running = nullptr;

class Block {
 public:
  Block(const Launch& launch, Index index, const std::function<void()>& kernel)
      : threads_(launch.threads),
        published_(round_up(launch.threads, width)),
        shared_memory_(launch.shared_bytes, 0xff) {
    thread_local boost::context::pooled_fixedsize_stack stacks(std::size_t{64} << 10);
    for (int t = 0; t < launch.threads; ++t) {
      Thread& thread = threads_[t];
      thread.place = {launch, index, t, shared_memory_.data()};
      thread.wavefronts_offers = &published_[t - t % width];
      thread.fiber = Fiber(std::allocator_arg, stacks, [&thread, &kernel](Fiber&& scheduler) {
        thread.scheduler = std::move(scheduler);
        kernel();
        return std::move(thread.scheduler);
      });
    }
  }

  /// Gives each thread that is not waiting a turn. Returns whether there was one.
  bool advance() {
    bool has_run = false;
    for (Thread& thread : threads_) {
      if (!thread.fiber || thread.awaited) continue;
      running = &thread;
      thread.fiber = std::move(thread.fiber).resume();
      has_run = true;
    }
    release(Party::half_wavefront, width / 2);
    release(Party::wavefront, width);
    release(Party::block, threads_.size());
    return has_run;
  }

  bool has_ended() const {
    return std::none_of(threads_.begin(), threads_.end(),
                        [](const Thread& thread) { return static_cast<bool>(thread.fiber); });
  }

 private:
  void release(Party party, std::size_t size) {
    for (std::size_t first = 0; first < threads_.size(); first += size) {
      const std::size_t end = std::min(first + size, threads_.size());
      if (std::any_of(threads_.data() + first, threads_.data() + end, [&](const Thread& thread) {
            return thread.fiber && thread.awaited != party;
          }))
        continue;
      for (std::size_t t = first; t < end; ++t) {
        published_[t] = threads_[t].offer;
        threads_[t].awaited.reset();
      }
    }
  }

  std::vector<Thread> threads_;
  std::vector<Offer> published_;
  std::vector<unsigned char> shared_memory_;
};

}  // namespace

void run(const Launch& launch, Range blocks, const std::function<void()>& kernel) {
  std::vector<Block> resident;
  resident.reserve(blocks.size());
  for (Index index = blocks.begin; index < blocks.end; ++index)
    resident.emplace_back(launch, index, kernel);
  for (bool has_run = true; has_run;) {
    has_run = false;
    for (Block& block : resident) has_run |= block.advance();
  }
  if (!std::all_of(resident.begin(), resident.end(), std::mem_fn(&Block::has_ended)))
    throw UsageError("a kernel's threads wait for each other at different places");
}

const Place& here() { return running->place; }

const Offer* meet(Party party, Offer offer) {
  running->awaited = party;
  running->offer = offer;
  let_others_run();
  return running->wavefronts_offers;
}

void let_others_run() {
  Thread& thread = *running;
  thread.scheduler = std::move(thread.scheduler).resume();
}

}  // namespace runnel::backend::wavefronts
