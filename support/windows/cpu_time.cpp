// GetProcessTimes advances in timer ticks of 15.6 ms, which is longer than most compiles. So on x64 this
// counts the process's cycles, which Windows takes from the time stamp counter, and converts them by the rate
// at which that counter ran meanwhile.
#include "support/cpu_time.hpp"

#include <chrono>

#include "support/windows/child.hpp"

namespace baker {
namespace {

using Seconds = std::chrono::duration<double>;

win32::Ticks to_ticks(FILETIME time) {
  return win32::Ticks(int64_t{time.dwHighDateTime} << 32 | time.dwLowDateTime);
}

struct Clocks {
  std::chrono::steady_clock::time_point wall = std::chrono::steady_clock::now();
  win32::Ticks children = win32::Child::cpu_time_of_ended();
  win32::Ticks own{};
  ULONG64 own_cycles = 0;  ///< It stays 0 where the system does not count cycles, as under Wine.
  ULONG64 all_cycles = 0;

  Clocks() {
    if (FILETIME created, exited, kernel, user;
        ::GetProcessTimes(::GetCurrentProcess(), &created, &exited, &kernel, &user))
      own = to_ticks(kernel) + to_ticks(user);
#if defined(_M_X64) || defined(__x86_64__)
    ::QueryProcessCycleTime(::GetCurrentProcess(), &own_cycles);
    all_cycles = ReadTimeStampCounter();
#endif
  }
};

Seconds own_time_between(const Clocks& before, const Clocks& after) {
  if (after.own_cycles <= before.own_cycles || after.all_cycles <= before.all_cycles)
    return after.own - before.own;
  return Seconds(after.wall - before.wall) * static_cast<double>(after.own_cycles - before.own_cycles) /
         static_cast<double>(after.all_cycles - before.all_cycles);
}

}  // namespace

double cpu_seconds_of(const std::function<void()>& work) {
  const Clocks before;
  work();
  const Clocks after;
  return (own_time_between(before, after) + Seconds(after.children - before.children)).count();
}

}  // namespace baker
