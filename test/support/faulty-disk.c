// Preloaded into chi by faulty-disk.ts. It delays, holds or fails syncs as the file "plan" in
// FAULTY_DISK says, and notes in "ledger" what each sync that succeeded has put on the disk.
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

struct plan { int delay_ms, fail_percent, error, is_held; };

static FILE *open_file(const char *name, const char *mode) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s", getenv("FAULTY_DISK"), name);
  return fopen(path, mode);
}

static struct plan read_plan(void) {
  struct plan plan = {0};
  FILE *file = open_file("plan", "re");
  if (!file) return plan;

  fscanf(file, "%d %d %d %d", &plan.delay_ms, &plan.fail_percent, &plan.error, &plan.is_held);
  fclose(file);
  return plan;
}

// Kept open, since a process that is short of descriptors still syncs.
static int ledger = -1;

__attribute__((constructor)) static void open_ledger(void) {
  // A child of such a process inherits its low limit, until Node raises that.
  struct rlimit limit;
  getrlimit(RLIMIT_NOFILE, &limit);
  setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});

  FILE *file = open_file("ledger", "ae");
  if (file) {
    ledger = fcntl(fileno(file), F_DUPFD_CLOEXEC, 200);
    fclose(file);
  }
  setrlimit(RLIMIT_NOFILE, &limit);
}

// One write, so that the lines of several processes do not mix.
static void append(const char *name, const char *text) {
  FILE *file = open_file(name, "ae");
  if (!file) return;

  write(fileno(file), text, strlen(text));
  fclose(file);
}

static int ends_with(const char *text, const char *end) {
  return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

static void print_names(FILE *out, int folder) {
  char entries[8192];

  for (ssize_t size; (size = getdents64(folder, entries, sizeof entries)) > 0;) {
    for (char *at = entries; at < entries + size; at += ((struct dirent64 *)at)->d_reclen) {
      fprintf(out, " %s", ((struct dirent64 *)at)->d_name);
    }
  }
}

// What a sync that begins now covers: a log's size, or the names in the folder of sessions.
static char *describe(int fd, const char *path) {
  char *text;
  size_t length;
  FILE *out = open_memstream(&text, &length);

  struct stat status;
  if (ends_with(path, "/events.jsonl") && fstat(fd, &status) == 0) {
    const char *kind = strstr(path, "/sessions/") ? "log" : "new";
    fprintf(out, "%s %llu %lld\n", kind, (unsigned long long)status.st_ino,
            (long long)status.st_size);
  }

  if (ends_with(path, "/sessions")) {
    fputs("names", out);
    print_names(out, fd);
    fputs("\n", out);
  }

  fclose(out);
  return text;
}

static int sync_badly(const char *name, int fd) {
  char link[64], path[PATH_MAX + 1] = "";
  snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
  readlink(link, path, PATH_MAX - 1);

  char *covered = describe(fd, path);
  int is_store = covered[0] != '\0';
  append("begun", is_store ? "store\n" : "other\n");
  if (gettid() == getpid()) append("blocking", strcat(path, "\n"));

  struct plan plan = read_plan();
  usleep(plan.delay_ms * 1000);
  for (; is_store && plan.is_held; plan = read_plan()) usleep(5000);

  unsigned roll;
  getrandom(&roll, sizeof roll, 0);
  int is_failed = is_store && (int)(roll % 100) < plan.fail_percent;

  int (*real)(int) = dlsym(RTLD_NEXT, name);
  int result = is_failed ? -1 : real(fd);
  int error = is_failed ? plan.error : errno;

  const char *line = result == 0 ? covered : "failed\n";
  write(ledger, line, strlen(line));
  free(covered);
  errno = error;
  return result;
}

int fsync(int fd) { return sync_badly("fsync", fd); }
int fdatasync(int fd) { return sync_badly("fdatasync", fd); }
