/* Measures pages and commands on a database that scale_fill has filled, and a server is serving:
 *
 *   scale_benchmark PQBOOT DB PORT
 *
 * The current folder has keys/, next.img and newcomers/. */
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "host/base/process.h"
#include "host/fleet/device_search.h"
#include "host/fleet/overview.h"
#include "host/provision/json_file.h"
#include "tests/fleet/client.h"
#include "tests/fleet/mock_device.h"

static const char *pqboot;
static const char *location;
static uint16_t port;

static bool check_in(double *longest) {
    AUTO_MOCK_DEVICE device = {0};
    AUTO_HPKE_SUITE suite = hpke_suite_new();
    AUTO_XWING_KEY key = mock_server_key("keys");
    AUTO_CLIENT link = {0};
    encrypted_checkin checkin;
    pqb_response answer = {0};
    if (key == NULL || !mock_device_init(&device, 0) || !client_open(&link, port) ||
        !client_get_nonce(&link) ||
        !mock_device_encrypt(&device, suite, key, link.last.payload, &checkin)) {
        return false;
    }
    const double start = process_clock();
    const bool answered = client_post(&link, checkin.request, 6);
    *longest = process_clock() - start > *longest ? process_clock() - start : *longest;
    return answered &&
           ((mock_device_decrypt(suite, &checkin, link.last.payload, &answer) && answer.accepted) ||
            FAIL(ERROR_REFUSED, "a check-in was refused"));
}

/* A device checks in about ten times a second while the command runs. */
static bool measure_command(const char *words) {
    AUTO_TEXT line = text_format("exec \"$0\" %s --db \"$1\" >/dev/null 2>command.log", words);
    const double start = process_clock();
    fflush(stdout);
    const pid_t child = fork();
    if (child == 0) {
        execl("/bin/sh", "sh", "-c", line, pqboot, location, NULL);
        _exit(1);
    }
    struct rusage used = {0};
    int status = 1;
    double longest = 0;
    bool served = true;
    while (child > 0 && wait4(child, &status, served ? WNOHANG : 0, &used) == 0) {
        served = check_in(&longest);
        usleep(100000);
    }
    printf("  %-52s %7.1f %7.0f %17.2f\n", words, process_clock() - start,
           (double)used.ru_maxrss * 1024e-6, longest);
    return served && (status == 0 || FAIL(ERROR_INTERNAL, "'%s' failed: see command.log", words));
}

/* `what` is "overview", "releases", or filters as in a URL. */
static json_t *read_page(fleet *self, const char *what) {
    if (strcmp(what, "overview") == 0) {
        return fleet_overview(self);
    }
    if (strcmp(what, "releases") == 0) {
        return fleet_release_page(self, (page_request){0}, COUNT_QUICKLY);
    }
    device_filter filter = {0};
    AUTO_TEXT copy = text_format("%s", what);
    for (char *rest = strchr(copy, '?'); rest != NULL;) {
        rest += *rest == '?';
        const char *key = strsep(&rest, "=");
        if (!device_filter_set(&filter, key, strsep(&rest, "&"))) {
            return NULL;
        }
    }
    return fleet_device_page(self, &filter, (page_request){0});
}

static bool measure_pages(void) {
    static const char *const pages[] = {"overview",
                                        "releases",
                                        "devices",
                                        "devices?search=sensor-77777",
                                        "devices?search=nothing",
                                        "devices?tag=site-3&battery-below=20",
                                        "devices?trust=trusted&search=nothing",
                                        "devices?attention=crashing",
                                        "devices?release=1000&rollout=waiting",
                                        "devices?release=1000&rollout=failed"};
    AUTO_FLEET self = {0};
    bool done = fleet_open(&self, location, DB_READ);
    printf("  %-52s %7s %7s\n", "Page (target: under 0.5 s)", "Seconds", "Items");
    for (size_t i = 0; done && i < sizeof pages / sizeof pages[0]; i++) {
        const double start = process_clock();
        AUTO_JSON page = read_page(&self, pages[i]);
        printf("  %-52s %7.3f %7zu\n", pages[i], process_clock() - start,
               json_array_size(json_object_get(page, i == 0 ? "releases" : "items")));
        done = page != NULL;
    }
    return done;
}

int main(int argc, char **argv) {
    static const char *const commands[] = {"release --keys keys next.img --percent 10",
                                           "release 1000 --retry", "enroll newcomers",
                                           "fleet --releases", "fleet --json"};
    if (argc != 4) {
        return 2;
    }
    pqboot = argv[1];
    location = argv[2];
    port = (uint16_t)strtoul(argv[3], NULL, 10);
    bool done = true;
    printf("  %-52s %7s %7s %17s\n", "Command (targets: under 200 MB and 1 s)", "Seconds",
           "Peak MB", "Slowest check-in");
    for (size_t i = 0; done && i < sizeof commands / sizeof commands[0]; i++) {
        done = measure_command(commands[i]);
    }
    if (!done || !measure_pages()) {
        fprintf(stderr, "scale_benchmark: %s\n", error_message());
        return 1;
    }
    return 0;
}
