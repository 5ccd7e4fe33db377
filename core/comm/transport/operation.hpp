// Messages and collectives are operations: state machines that the lane polls, and that never
// block.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <vector>

#include "runnel/core/comm/transport/span.hpp"

namespace runnel::internal {

class Operation {
 public:
  Operation() = default;
  Operation(const Operation&) = delete;
  Operation& operator=(const Operation&) = delete;
  virtual ~Operation() = default;

  /// Does what can be done now. Returns whether the operation is complete; it is then not called
  /// again.
  virtual bool advance() = 0;
};

/// Operations that are in flight together.
class Operations {
 public:
  /// Starts the operation. Null stands for one that is complete already.
  void add(std::unique_ptr<Operation> operation) {
    if (operation && !operation->advance()) active_.push_back(std::move(operation));
  }

  bool advance() {
    for (auto& operation : active_) {
      if (operation->advance()) operation.reset();
    }
    active_.erase(std::remove(active_.begin(), active_.end(), nullptr), active_.end());
    return active_.empty();
  }

  std::size_t size() const { return active_.size(); }

 private:
  std::vector<std::unique_ptr<Operation>> active_;
};

/// Phases that follow one another. Each starts some operations, and ends when they have.
class Phases : public Operation {
 public:
  Phases() { phases_.reserve(6); }

  void then(std::function<void(Operations&)> phase) { phases_.push_back(std::move(phase)); }

  bool advance() override {
    active_.advance();
    while (active_.size() == 0 && begun_ < phases_.size()) phases_[begun_++](active_);
    return active_.size() == 0;
  }

 private:
  std::vector<std::function<void(Operations&)>> phases_;
  std::size_t begun_ = 0;
  Operations active_;
};

/// An operation for each chunk of a span, with at most `depth` in flight. One chunk's copies so
/// overlap another's message, in bounded memory.
class Pipeline final : public Operation {
 public:
  using Start = std::function<std::unique_ptr<Operation>(const Span& chunk, Index number)>;

  Pipeline(const Span& span, std::size_t chunk_bytes, std::size_t depth, Start start)
      : rest_(span), chunk_bytes_(chunk_bytes), depth_(depth), start_(std::move(start)) {}

  bool advance() override {
    active_.advance();
    while (rest_.bytes > 0 && active_.size() < depth_) {
      const Span chunk = rest_.part(0, std::min(chunk_bytes_, rest_.bytes));
      rest_ = rest_.from(chunk.bytes);
      active_.add(start_(chunk, started_++));
    }
    return rest_.bytes == 0 && active_.size() == 0;
  }

 private:
  Span rest_;
  std::size_t chunk_bytes_;
  std::size_t depth_;
  Start start_;
  Index started_ = 0;
  Operations active_;
};

}  // namespace runnel::internal
