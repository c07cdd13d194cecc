#include "host/emulator/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

#include "host/base/error.h"
#include "host/base/process.h"

static const double drain_seconds = 0.5;
static const char terminal_folder[] = "/dev/pts/";

/* Whether a killed run left the link: its terminal is gone, or the number has since become ours. */
static bool is_stale(const terminal *self, const char *link) {
    char target[sizeof self->path] = "";
    return readlink(link, target, sizeof target - 1) > 0 &&
           strncmp(target, terminal_folder, strlen(terminal_folder)) == 0 &&
           (strcmp(target, self->path) == 0 || access(target, F_OK) != 0);
}

static bool make_link(terminal *self, const char *link) {
    if ((is_stale(self, link) && unlink(link) != 0) || symlink(self->path, link) != 0) {
        return FAIL(error_class_of_errno(errno), "%s: cannot make the link: %s", link,
                    strerror(errno));
    }
    self->link = link;
    return true;
}

static bool open_ends(terminal *self) {
    const int flags = O_RDWR | O_NOCTTY | O_CLOEXEC;
    self->device_end = posix_openpt(flags);
    if (self->device_end < 0 || grantpt(self->device_end) != 0 || unlockpt(self->device_end) != 0 ||
        ptsname_r(self->device_end, self->path, sizeof self->path) != 0) {
        return false;
    }
    self->client_end = open(self->path, flags);
    struct termios settings;
    if (self->client_end < 0 || tcgetattr(self->client_end, &settings) != 0) {
        return false;
    }
    cfmakeraw(&settings);
    return tcsetattr(self->client_end, TCSANOW, &settings) == 0;
}

bool terminal_open(terminal *self, const char *link) {
    if (!open_ends(self)) {
        return FAIL(ERROR_UNAVAILABLE, "cannot open a pseudo-terminal: %s", strerror(errno));
    }
    return link == NULL || make_link(self, link);
}

void terminal_close(terminal *self) {
    if (self->client_end > 0) {
        /* Closing the device's end discards what is unread. */
        struct pollfd unread = {.fd = self->client_end, .events = POLLIN};
        const double deadline = process_clock() + drain_seconds;
        while (poll(&unread, 1, 0) > 0 && process_clock() < deadline) {
            usleep(5000);
        }
        close(self->client_end);
    }
    if (self->link != NULL) {
        unlink(self->link);
    }
    if (self->device_end > 0) {
        close(self->device_end);
    }
    *self = (terminal){0};
}
