// Reads the files in which this user's daemons leave their addresses.
#include "os.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32

// The daemon does not run on Windows, so there are no address files, and a client needs its URL.
char* bkr_address_folder(void) { return NULL; }
char* bkr_manifest_identity(const char* path) { return _fullpath(NULL, path, 0); }

void bkr_read_json_files(const char* folder, bool (*visit)(void*, const char*, size_t), void* context) {
  (void)folder, (void)visit, (void)context;
}

#else

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

static char* below_variable(const char* variable, const char* rest) {
  const char* root = getenv(variable);
  if (!root || root[0] != '/') return NULL;
  const size_t size = strlen(root) + strlen(rest) + 1;
  char* path = malloc(size);
  if (path) snprintf(path, size, "%s%s", root, rest);
  return path;
}

char* bkr_address_folder(void) {
  char* folder = below_variable("XDG_RUNTIME_DIR", "/shader-baker/daemons");
  if (!folder) folder = below_variable("XDG_CACHE_HOME", "/shader-baker/daemons");
  return folder ? folder : below_variable("HOME", "/.cache/shader-baker/daemons");
}

char* bkr_manifest_identity(const char* path) {
  if (access(path, F_OK) != 0) return NULL;
  const char* slash = strrchr(path, '/');
  char* typed = slash ? strndup(path, (size_t)(slash - path) + 1) : strdup(".");
  char* folder = typed ? realpath(typed, NULL) : NULL;
  const char* name = slash ? slash + 1 : path;
  const size_t size = folder ? strlen(folder) + strlen(name) + 2 : 0;
  char* identity = folder ? malloc(size) : NULL;
  if (identity) snprintf(identity, size, "%s%s%s", folder, folder[1] ? "/" : "", name);
  free(typed);
  free(folder);
  return identity;
}

void bkr_read_json_files(const char* folder, bool (*visit)(void*, const char*, size_t), void* context) {
  DIR* listing = opendir(folder);
  if (!listing) return;
  for (const struct dirent* entry; (entry = readdir(listing));) {
    const char* extension = strrchr(entry->d_name, '.');
    if (!extension || strcmp(extension, ".json") != 0) continue;
    const int file = openat(dirfd(listing), entry->d_name, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) continue;
    char content[16384];
    const ssize_t size = read(file, content, sizeof content);
    close(file);
    if (size > 0 && !visit(context, content, (size_t)size)) break;
  }
  closedir(listing);
}

#endif
