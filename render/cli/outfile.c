#include "cli/outfile.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* Global, because a signal handler must reach it. */
static char unfinished[PATH_MAX];
static volatile sig_atomic_t has_unfinished;

static bool cannot_write(OutFile *file, int cause, Error *err)
{
    outfile_discard(file);
    return fail(err, where_file(file->path), "cannot write: %s", strerror(cause));
}

/* In the target's folder, since a rename cannot cross file systems. */
static int open_beside(Str target)
{
    int folder = (int)(target.len - str_basename(target).len);
    for (unsigned attempt = 0;; attempt++) {
        int len = snprintf(unfinished, sizeof unfinished, "%.*s.flamecite-%ld-%u", folder,
                           target.ptr, (long)getpid(), attempt);
        if (len < 0 || (size_t)len >= sizeof unfinished) {
            errno = ENAMETOOLONG;
            return -1;
        }
        has_unfinished = true;
        int fd = open(unfinished, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        has_unfinished = fd >= 0;
        if (fd >= 0 || errno != EEXIST)
            return fd;
    }
}

bool outfile_open(OutFile *file, const char *path, Error *err)
{
    *file = (OutFile){.out = out_to_fd(-1), .path = path};
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        file->out.fd = open(path, O_WRONLY | O_CLOEXEC);
    } else if (!exists || access(path, W_OK) == 0) {
        char *real = realpath(path, NULL);
        buf_add(&file->target, str_of(real ? real : path));
        free(real);
        file->out.fd = open_beside(buf_str(&file->target));
    }
    if (file->out.fd < 0)
        return cannot_write(file, errno, err);
    /* A file system that has no permissions refuses this, and nothing is lost. */
    if (exists && has_unfinished)
        (void)fchmod(file->out.fd, old.st_mode & 0777);
    return true;
}

bool outfile_commit(OutFile *file, Error *err)
{
    if (!out_flush(&file->out))
        return cannot_write(file, file->out.error, err);
    int fd = file->out.fd;
    file->out.fd = -1;
    if (close(fd) != 0 || (has_unfinished && rename(unfinished, buf_c_str(&file->target)) != 0))
        return cannot_write(file, errno, err);
    has_unfinished = false;
    outfile_discard(file);
    return true;
}

bool outfile_write(const char *path, Str bytes, Error *err)
{
    OutFile file;
    if (!outfile_open(&file, path, err))
        return false;
    out_trusted(&file.out, bytes);
    return outfile_commit(&file, err);
}

void outfile_discard(OutFile *file)
{
    if (file->out.fd >= 0)
        close(file->out.fd);
    file->out.fd = -1;
    outfile_abandon();
    vec_free(&file->out.buf);
    vec_free(&file->target);
}

void outfile_abandon(void)
{
    if (has_unfinished)
        unlink(unfinished);
    has_unfinished = false;
}
