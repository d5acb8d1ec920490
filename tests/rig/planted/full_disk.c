/* Preloaded, this fails writes to files under $FULL_DISK for as long as $FULL_DISK.full exists.
   Mounting a small file system would need root. */
#define _GNU_SOURCE
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static int is_full(int descriptor) {
    const char *disk = getenv("FULL_DISK");
    char name[PATH_MAX], path[PATH_MAX] = "";
    snprintf(name, sizeof name, "/proc/self/fd/%d", descriptor);
    if (readlink(name, path, sizeof path - 1) < 0 || strncmp(path, disk, strlen(disk))) return 0;
    snprintf(name, sizeof name, "%s.full", disk);
    return !access(name, F_OK);
}

ssize_t write(int descriptor, const void *data, size_t size) {
    if (!is_full(descriptor)) return syscall(SYS_write, descriptor, data, size);
    errno = ENOSPC;
    return -1;
}
