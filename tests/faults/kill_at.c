// Preloaded into a process, it kills it at the KILL_AT'th call that changes a file, halfway through a write.
// A kill on a timer would seldom meet one of those. With CALL_LOG, that file grows by a byte for each call.
#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static atomic_long calls_left;
static pid_t victim;
static int call_log = -1;

__attribute__((constructor)) static void start(void) {
  const char* at = getenv("KILL_AT");
  const char* log = getenv("CALL_LOG");
  victim = getpid();
  if (at) calls_left = strtol(at, NULL, 10);
  if (log) call_log = open(log, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0600);
  unsetenv("LD_PRELOAD");
}

static bool is_last_call(void) {
  if (getpid() != victim) return false;
  if (call_log >= 0) syscall(SYS_write, call_log, ".", 1);
  return atomic_fetch_sub(&calls_left, 1) == 1;
}

static void die_if(bool is_last) {
  if (is_last) kill(victim, SIGKILL);
}

ssize_t write(int file, const void* bytes, size_t size) {
  struct stat status;
  const bool is_last = fstat(file, &status) == 0 && S_ISREG(status.st_mode) && is_last_call();
  const ssize_t written = syscall(SYS_write, file, bytes, is_last ? size / 2 : size);
  die_if(is_last);
  return written;
}

ssize_t pwrite64(int file, const void* bytes, size_t size, off64_t offset) {
  const bool is_last = is_last_call();
  const ssize_t written = syscall(SYS_pwrite64, file, bytes, is_last ? size / 2 : size, offset);
  die_if(is_last);
  return written;
}

int ftruncate64(int file, off64_t size) {
  die_if(is_last_call());
  return (int)syscall(SYS_ftruncate, file, size);
}

int rename(const char* from, const char* to) {
  die_if(is_last_call());
  return (int)syscall(SYS_renameat2, AT_FDCWD, from, AT_FDCWD, to, 0);
}

int unlink(const char* path) {
  die_if(is_last_call());
  return (int)syscall(SYS_unlinkat, AT_FDCWD, path, 0);
}
