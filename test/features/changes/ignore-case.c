// Preloaded into chi and git, this makes the disk seem to ignore case, as it does on a Mac.
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>

#define REAL(name) ((long (*)())dlsym(RTLD_NEXT, #name))

// Rewrites each name in a copy of the path as its folder spells it.
static const char *respell(const char *given) {
  static __thread char path[4096];
  if (!given || strlen(given) >= sizeof path) return given;
  strcpy(path, given);

  for (char *name = path; *name; name += strspn(name, "/")) {
    size_t length = strcspn(name, "/");
    char exact[4096], folder[4100];
    sprintf(exact, "%.*s", (int)(name - path + length), path);
    sprintf(folder, "%.*s.", (int)(name - path), path);

    DIR *dir = (int)REAL(access)(exact, 0) ? (DIR *)REAL(opendir)(folder) : NULL;
    for (struct dirent *entry; dir && (entry = readdir(dir));) {
      if (strlen(entry->d_name) == length && !strncasecmp(entry->d_name, name, length))
        memcpy(name, entry->d_name, length);
    }
    if (dir) closedir(dir);
    name += length;
  }
  return path;
}

#define WRAP(name) \
  long wrap_##name(const char *path, long a, long b) __asm__(#name); \
  long wrap_##name(const char *path, long a, long b) { return REAL(name)(respell(path), a, b); }

WRAP(open) WRAP(open64) WRAP(lstat) WRAP(lstat64) WRAP(stat) WRAP(stat64)
WRAP(unlink) WRAP(rmdir) WRAP(mkdir)

// Node calls statx this way.
long syscall(long number, long a, long b, long c, long d, long e, long f) {
  if (number == SYS_statx) b = (long)respell((const char *)b);
  return REAL(syscall)(number, a, b, c, d, e, f);
}
