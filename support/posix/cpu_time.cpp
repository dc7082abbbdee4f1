#include "support/cpu_time.hpp"

#include <sys/resource.h>

#include <chrono>
#include <ctime>

namespace baker {
namespace {

std::chrono::nanoseconds used_so_far() {
  using namespace std::chrono;
  timespec own{};
  ::clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &own);
  rusage children{};
  ::getrusage(RUSAGE_CHILDREN, &children);
  return seconds(own.tv_sec + children.ru_utime.tv_sec + children.ru_stime.tv_sec) +
         microseconds(children.ru_utime.tv_usec + children.ru_stime.tv_usec) + nanoseconds(own.tv_nsec);
}

}  // namespace

double cpu_seconds_of(const std::function<void()>& work) {
  const std::chrono::nanoseconds before = used_so_far();
  work();
  return std::chrono::duration<double>(used_so_far() - before).count();
}

}  // namespace baker
