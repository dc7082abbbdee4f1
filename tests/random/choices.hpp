// Random choices that are the same on every machine. The standard distributions differ between libraries.
#pragma once

#include <cstdint>
#include <random>
#include <vector>

namespace baker::test {

/// Make each choice a statement of its own, since C++ leaves the order of arguments open.
class Choices {
 public:
  explicit Choices(uint64_t seed) : random_(seed) {}

  uint32_t word() { return static_cast<uint32_t>(random_()); }
  size_t below(size_t bound) { return random_() % bound; }
  bool chance(size_t percent) { return below(100) < percent; }

  template <class T>
  const T& pick(const std::vector<T>& choices) {
    return choices[below(choices.size())];
  }

 private:
  std::mt19937_64 random_;
};

}  // namespace baker::test
