#include "tests/harness/compute.hpp"

#include "tests/harness/gpu.hpp"

namespace baker::test {

std::vector<uint32_t> run_compute(std::span<const uint32_t> module, std::span<const uint32_t> data,
                                  const Constants& constants, uint32_t groups) {
  Gpu gpu;
  const Buffer buffer = gpu.buffer(std::as_bytes(data));
  gpu.dispatch({module, constants}, {storage_buffer({0, 0}, buffer), storage_buffer({0, 1}, buffer)},
               {groups, 1});
  const auto* words = static_cast<const uint32_t*>(buffer.mapped);
  return {words, words + data.size()};
}

}  // namespace baker::test
