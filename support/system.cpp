#include "support/system.hpp"

#include <sched.h>

#include <thread>

namespace baker {

unsigned core_count() {
  cpu_set_t allowed;
  if (::sched_getaffinity(0, sizeof allowed, &allowed) != 0) return std::thread::hardware_concurrency();
  return CPU_COUNT(&allowed);
}

}  // namespace baker
