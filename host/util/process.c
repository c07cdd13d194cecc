#include "host/util/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "host/util/error.h"
#include "host/util/interrupt.h"

enum {
    OUTPUT_LIMIT = 64 << 20,
    POLL_MILLISECONDS = 2,
};

/* The child's streams are files in memory, so neither side can block on a full pipe. */
typedef struct {
    int input;
    int output;
    int errors;
    int failure; /* takes errno if the program cannot be started */
} streams;

double process_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static bool share(const int files[PROCESS_SHARED_FILES]) {
    for (size_t i = 0; i < PROCESS_SHARED_FILES; i++) {
        if (files[i] != 0 && fcntl(files[i], F_SETFD, 0) != 0) {
            return false;
        }
    }
    return true;
}

static _Noreturn void become(const process_request *request, const streams *files) {
    for (const char *const *entry = request->environment; entry != NULL && *entry != NULL;
         entry++) {
        putenv((char *)*entry);
    }
    int output = request->output_file != 0 ? request->output_file : open("/dev/null", O_WRONLY);
    output = request->output != NULL ? files->output : output;
    if (dup2(files->input, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0 &&
        (request->errors == NULL || dup2(files->errors, STDERR_FILENO) >= 0) &&
        share(request->shared_files) && (request->folder == NULL || chdir(request->folder) == 0)) {
        execvp(request->arguments[0], (char *const *)request->arguments);
    }
    const int cause = errno;
    _exit(write(files->failure, &cause, sizeof cause) < 0 ? 126 : 127);
}

static pid_t start(const process_request *request, const streams *files) {
    AUTO_HOLD held = interrupt_hold();
    const pid_t parent = getpid();
    const pid_t child = fork();
    if (child == 0) {
        /* This covers a parent that is killed outright, unless that has happened already. */
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() != parent) {
            _exit(126);
        }
        interrupt_release(&held);
        become(request, files);
    }
    if (child > 0) {
        interrupt_kills(child);
    }
    return child;
}

static void await(pid_t child, const process_request *request, process_result *result) {
    const double deadline = process_clock() + request->timeout;
    const bool polls = request->timeout > 0 || request->meanwhile != NULL;
    int status = 0;
    *result = (process_result){0};
    while (waitpid(child, &status, polls && !result->timed_out ? WNOHANG : 0) == 0) {
        if (request->timeout > 0 && process_clock() >= deadline) {
            result->timed_out = true;
            kill(child, SIGKILL);
        } else if (request->meanwhile != NULL) {
            request->meanwhile(request->context, POLL_MILLISECONDS);
        } else {
            usleep(POLL_MILLISECONDS * 1000);
        }
    }
    result->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static bool collect(int file, const char *program, buffer *out) {
    if (out == NULL) {
        return true;
    }
    const off_t size = lseek(file, 0, SEEK_END);
    return (size >= 0 && size <= OUTPUT_LIMIT &&
            pread(file, buffer_extend(out, 0, (size_t)size), (size_t)size, 0) == size) ||
           FAIL(STATUS_USAGE, "%s: it printed more than %d bytes", program, OUTPUT_LIMIT);
}

static bool run_with(const process_request *request, const streams *files, process_result *result) {
    const char *program = request->arguments[0];
    const buffer *input = request->input;
    const bool ready = files->input >= 0 && files->output >= 0 && files->errors >= 0 &&
                       files->failure >= 0 &&
                       (input == NULL ||
                        pwrite(files->input, input->data, input->size, 0) == (ssize_t)input->size);
    const pid_t child = ready ? start(request, files) : -1;
    int cause = errno;
    if (child > 0) {
        await(child, request, result);
    }
    if (child < 0 || pread(files->failure, &cause, sizeof cause, 0) > 0) {
        return FAIL(STATUS_USAGE, "cannot run %s: %s", program, strerror(cause));
    }
    return collect(files->output, program, request->output) &&
           collect(files->errors, program, request->errors);
}

bool process_run(const process_request *request, process_result *result) {
    const streams files = {memfd_create("input", MFD_CLOEXEC), memfd_create("output", MFD_CLOEXEC),
                           memfd_create("errors", MFD_CLOEXEC),
                           memfd_create("failure", MFD_CLOEXEC)};
    /* A parent that ignores SIGCHLD passes that on, and the exit status would be lost. */
    signal(SIGCHLD, SIG_DFL);
    const bool done = run_with(request, &files, result);
    close(files.input);
    close(files.output);
    close(files.errors);
    close(files.failure);
    return done;
}
