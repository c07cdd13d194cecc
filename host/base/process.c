#include "host/base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "host/base/error.h"
#include "host/base/signals.h"

enum {
    OUTPUT_LIMIT = 64 << 20,
    POLL_MILLISECONDS = 2,
};

/* The child's streams are files in memory, so that neither side can block. Only its output is a
 * pipe, whose closing ends all that still print to it. */
typedef struct {
    int input;
    int output[2];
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
    output = request->output != NULL ? files->output[1] : output;
    if (dup2(files->input, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0 &&
        (request->errors == NULL || dup2(files->errors, STDERR_FILENO) >= 0) &&
        share(request->shared_files) && (request->folder == NULL || chdir(request->folder) == 0)) {
        execvp(request->arguments[0], (char *const *)request->arguments);
    }
    const int cause = errno;
    _exit(write(files->failure, &cause, sizeof cause) < 0 ? 126 : 127);
}

/* Until the child starts its program, it must not tidy up for its parent. */
static void reset_handlers(void) {
    const sigset_t endings = signals_ending();
    for (int number = 1; number < NSIG; number++) {
        if (sigismember(&endings, number) == 1) {
            signal(number, SIG_DFL);
        }
    }
}

static pid_t start(const process_request *request, const streams *files, const sigset_t *held) {
    const pid_t parent = getpid();
    const pid_t child = fork();
    if (child == 0) {
        /* This covers a parent that is killed outright, unless that has happened already. */
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() != parent) {
            _exit(126);
        }
        reset_handlers();
        signals_release(held);
        become(request, files);
    }
    return child;
}

static size_t output_limit(const process_request *request) {
    return request->output_limit != 0 ? request->output_limit : OUTPUT_LIMIT;
}

/* Takes what has been printed so far. False once that is too much. */
static bool drain(const process_request *request, int pipe, size_t *total) {
    uint8_t block[16384];
    for (ssize_t got; request->output != NULL && *total <= output_limit(request) &&
                      (got = read(pipe, block, sizeof block)) > 0;) {
        buffer_append(request->output, block, (size_t)got);
        *total += (size_t)got;
    }
    return *total <= output_limit(request);
}

/* False if it printed too much. */
static bool await(pid_t child, const process_request *request, int output, const sigset_t *held,
                  process_result *result) {
    const double deadline = process_clock() + request->timeout;
    bool killed = false;
    size_t printed = 0;
    int status = 0;
    *result = (process_result){0};
    while (waitpid(child, &status, killed ? 0 : WNOHANG) == 0) {
        result->timed_out = request->timeout > 0 && process_clock() >= deadline;
        if (result->timed_out || signals_waiting(held) || !drain(request, output, &printed)) {
            killed = true;
            kill(child, SIGKILL);
        } else if (request->meanwhile != NULL) {
            request->meanwhile(request->context, POLL_MILLISECONDS);
        } else {
            poll(&(struct pollfd){.fd = output, .events = POLLIN}, 1, POLL_MILLISECONDS);
        }
    }
    result->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    return drain(request, output, &printed);
}

static bool collect(int file, const char *program, buffer *out) {
    if (out == NULL) {
        return true;
    }
    const off_t size = lseek(file, 0, SEEK_END);
    return (size >= 0 && size <= OUTPUT_LIMIT &&
            pread(file, buffer_extend(out, 0, (size_t)size), (size_t)size, 0) == size) ||
           FAIL(ERROR_INPUT, "%s: it printed more than %d bytes", program, OUTPUT_LIMIT);
}

static bool run_with(const process_request *request, const streams *files, process_result *result) {
    const char *program = request->arguments[0];
    const buffer *input = request->input;
    const bool ready = files->input >= 0 && fcntl(files->output[0], F_SETFL, O_NONBLOCK) == 0 &&
                       files->errors >= 0 && files->failure >= 0 &&
                       (input == NULL ||
                        pwrite(files->input, input->data, input->size, 0) == (ssize_t)input->size);
    AUTO_HOLD held = signals_hold();
    const pid_t child = ready ? start(request, files, &held) : -1;
    int cause = errno;
    if (child > 0 && !await(child, request, files->output[0], &held, result)) {
        return FAIL(ERROR_INPUT, "%s: it printed more than the limit of %zu bytes",
                    request->name != NULL ? request->name : program, output_limit(request));
    }
    if (child < 0 || pread(files->failure, &cause, sizeof cause, 0) > 0) {
        return FAIL(ERROR_UNAVAILABLE, "cannot run %s: %s", program, strerror(cause));
    }
    return collect(files->errors, program, request->errors);
}

bool process_run(const process_request *request, process_result *result) {
    streams files = {memfd_create("input", MFD_CLOEXEC),
                     {-1, -1},
                     memfd_create("errors", MFD_CLOEXEC),
                     memfd_create("failure", MFD_CLOEXEC)};
    const bool done = (pipe2(files.output, O_CLOEXEC) == 0 ||
                       FAIL(ERROR_UNAVAILABLE, "cannot make a pipe: %s", strerror(errno))) &&
                      run_with(request, &files, result);
    close(files.input);
    close(files.output[0]);
    close(files.output[1]);
    close(files.errors);
    close(files.failure);
    return done;
}
