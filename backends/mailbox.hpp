// Messages between blocks that are resident together.
#pragma once

#include <cstdint>

#include "runnel/backends/blocks.hpp"

namespace runnel::backend {

/// 64 bits in device memory, with the number of the round that they belong to.
///
/// Each half travels with the round in one atomic word, so that a reader which sees the round has
/// the data too. That needs no fence, and costs one trip through the cache where a grid barrier and
/// a read cost three. Rounds count from 1 in zeroed memory.
class alignas(16) Mailbox {
 public:
  struct Letter {
    std::uint64_t low;
    std::uint64_t high;

    RUNNEL_DEVICE bool is_of(std::uint32_t round) const {
      return (low >> 32) == round && (high >> 32) == round;
    }

    template <class T>
    RUNNEL_DEVICE T open() const {
      return bit_cast<T>((high << 32) | (low & half));
    }
  };

  template <class T>
  RUNNEL_DEVICE void post(T value, std::uint32_t round) {
    const auto bits = bit_cast<std::uint64_t>(value);
    const std::uint64_t stamp = std::uint64_t{round} << 32;
    store({stamp | (bits & half), stamp | (bits >> 32)});
  }

  template <class T>
  RUNNEL_DEVICE T await(std::uint32_t round) const {
    Letter letter = peek();
    while (!letter.is_of(round)) letter = peek();
    return letter.open<T>();
  }

#ifdef __CUDACC__
  RUNNEL_DEVICE Letter peek() const {
    Letter letter;
    asm volatile("ld.volatile.global.v2.u64 {%0, %1}, [%2];"
                 : "=l"(letter.low), "=l"(letter.high)
                 : "l"(this));
    return letter;
  }

 private:
  RUNNEL_DEVICE void store(Letter letter) {
    asm volatile("st.volatile.global.v2.u64 [%0], {%1, %2};" ::"l"(this), "l"(letter.low),
                 "l"(letter.high));
  }
#else
  RUNNEL_DEVICE Letter peek() const {
#if RUNNEL_SIMULATED_WAVEFRONTS
    wavefronts::let_others_run();
#endif
    return {__atomic_load_n(&letter_.low, __ATOMIC_RELAXED),
            __atomic_load_n(&letter_.high, __ATOMIC_RELAXED)};
  }

 private:
  RUNNEL_DEVICE void store(Letter letter) {
    __atomic_store_n(&letter_.low, letter.low, __ATOMIC_RELAXED);
    __atomic_store_n(&letter_.high, letter.high, __ATOMIC_RELAXED);
  }
#endif

  static constexpr std::uint64_t half = 0xffffffff;
  Letter letter_;
};

}  // namespace runnel::backend
