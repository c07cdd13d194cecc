/* The firmware behind `pqboot bench`. It reaches its two files through semihosting. */
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

#include "bench/operations.h"

static bool read_part(int file, void *out, uint32_t size) {
    return size <= BENCH_BULK_SIZE && read(file, out, size) == (ssize_t)size;
}

static bool read_input(int file) {
    const bench_job *job = &input.job;
    return job->version == BENCH_PROTOCOL_VERSION && job->algorithm < BENCH_ALGORITHMS &&
           read_part(file, input.key, job->key_size) &&
           read_part(file, input.message, job->message_size) &&
           read_part(file, input.answer, job->answer_size);
}

static int failure(const char *cause) {
    puts(cause);
    return 1;
}

int main(void) {
    const int jobs = open(BENCH_JOBS_FILE, O_RDONLY);
    const int reports = open(BENCH_REPORTS_FILE, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    if (jobs < 0 || reports < 0) {
        return failure("it cannot open its files");
    }
    while (read_part(jobs, &input.job, sizeof input.job)) {
        if (!read_input(jobs)) {
            return failure("it was built for another version of pqboot");
        }
        const bench_report report = operation_run();
        if (write(reports, &report, sizeof report) != sizeof report) {
            return failure("it cannot write its reports");
        }
    }
    return close(reports) == 0 ? 0 : failure("it cannot write its reports");
}
