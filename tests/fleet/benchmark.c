/* fleet_benchmark PQBOOT FOLDER [POSTGRESQL-URL], which tests/fleet/benchmark runs.
 *
 * Check-ins are encrypted ahead, for devices from all over the fleet. Each then comes from a new
 * port, fetches a nonce, sends five blocks with Echo, and must be accepted and offered a release.
 * A device's first also begins its history, so each makes a second, and then short ones.
 */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "host/base/process.h"
#include "host/fleet/enrolment.h"
#include "host/server/service/judge.h"
#include "tests/fleet/client.h"
#include "tests/fleet/mock_device.h"

enum {
    SMALL_FLEET = 10000,
    LARGE_FLEET = 100000,
    CHECKINS = 10000,
    TURN = 1000,      /* check-ins */
    SHORT_ROUNDS = 5, /* so that they are measured for about as long as the full ones */
    CLIENTS = 8,
    MAX_SERVERS = 2,
};

static const software factory = {.image = {1}, .bundle = {1}, .rank = 1};
static const char *pqboot;
static char *keys;

typedef struct {
    pid_t process;
    FILE *output;
    uint16_t port;
} running_server;

typedef enum {
    FIRST,
    FULL,
    SHORT,
    KINDS
} kind;

/* In memory that the clients share. */
typedef struct {
    encrypted_checkin full[FULL + 1];
    pqb_chain_step step;
} caller;

/* A line of the results. */
typedef struct {
    const char *name;
    const char *location;
    uint32_t fleet_size;
    size_t server_count;

    checkin_judge local;
    caller *callers;
    running_server servers[MAX_SERVERS];
    double bare_seconds[FULL + 1];
    double seconds[KINDS];
    double cpu_seconds[KINDS];
} row;

static void require(bool condition, const char *what) {
    if (!condition) {
        fprintf(stderr, "fleet_benchmark: cannot %s: %s\n", what, error_message());
        exit(1);
    }
}

static void populate(const char *location, const applicant *devices, size_t count) {
    static const uint8_t image[256 << 10];
    fleet_release release = {.id = 1, .holds = {.image = {2}, .version = 1}, .share = WHOLE_SHARE};
    AUTO_FLEET self = {0};
    const enroll_request request = {.applicants = devices, .count = count, .trust_image = true};
    require(
        fleet_open(&self, location, DB_CREATE) && fleet_begin_change(&self) &&
            fleet_end_change(&self, release_insert(&self, &release, (span){image, sizeof image})) &&
            fleet_enroll(&self, &request, &(enroll_result){0}),
        "enroll the devices");
}

static void encrypt_all(checkin_judge *local, uint32_t fleet_size, caller *callers) {
    AUTO_XWING_KEY key = mock_server_key(keys);
    for (uint32_t i = 0; i < CHECKINS; i++) {
        AUTO_MOCK_DEVICE device = {0};
        uint8_t nonce[PQB_CHECKIN_NONCE_SIZE];
        require(key != NULL && mock_device_init(&device, i * 7919 % fleet_size), "make a device");
        device.claims.bootloader = PQB_BOOTLOADER_VERSION;
        memcpy(device.claims.image, factory.image, DIGEST_SIZE);
        memcpy(device.claims.bundle, factory.bundle, DIGEST_SIZE);
        for (kind which = FIRST; which <= FULL; which++) {
            require(
                nonce_make(&local->challenges, time(NULL), nonce) &&
                    mock_device_encrypt(&device, local->suite, key, nonce, &callers[i].full[which]),
                "encrypt a check-in");
        }
    }
}

/* The calls of chain_begin: a step and a hash for each name, and one more of each to wrap them. */
static bool derive_chain(hpke_suite *suite) {
    pqb_chain_step step = {0};
    bool done = true;
    for (int i = 0; i <= PQB_CHAIN_WINDOW; i++) {
        done = done && chain_derive_step(suite, step.next, &step) &&
               sha3_parts(suite, &(hpke_bytes){step.next, sizeof step.next}, 1, step.next);
    }
    return done;
}

/* CPU seconds for what a turn's check-ins ask of OpenSSL, with no CoAP and no database. */
static double bare_cost(checkin_judge *local, const encrypted_checkin *checkin) {
    AUTO_MOCK_DEVICE device = {0};
    require(mock_device_init(&device, 0), "make a device");
    const peer address = {{0}};
    const int64_t now = time(NULL);
    const clock_t start = clock();
    for (int i = 0; i < TURN; i++) {
        uint8_t plain[PQB_CHECKIN_PLAIN_SIZE];
        uint8_t out[PQB_RESPONSE_SIZE];
        response_secret secret;
        response_keys derived;
        span bytes;
        pqb_cose_sign1 message;
        int64_t made = 0;
        bool done = nonce_make(&local->challenges, now, out) &&
                    nonce_is_live(&local->challenges, now, out, &made) &&
                    echo_make(&local->challenges, now, &address, out);
        for (int block = 0; block < 5; block++) {
            done = done && echo_is_live(&local->challenges, now, &address, out) &&
                   echo_make(&local->challenges, now, &address, out);
        }
        require(
            done &&
                request_decrypt(local->suite, local->keys[0], checkin->request, plain, &secret) &&
                request_token(plain, &bytes) && cose_parse(bytes, &message) &&
                cose_verifies(&message, device.identity.public_key) &&
                response_keys_derive(local->suite, &secret, NULL, &derived) &&
                derive_chain(local->suite) &&
                response_encrypt(local->suite, &derived, &(pqb_response){0}, out),
            "open a check-in");
    }
    return (double)(clock() - start) / CLOCKS_PER_SEC;
}

/* The child does not outlive this process. */
static pid_t fork_child(void) {
    fflush(stdout);
    const pid_t child = fork();
    require(child > 0 || (child == 0 && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0), "fork");
    return child;
}

static running_server start_server(const char *location) {
    int ends[2];
    require(pipe(ends) == 0, "make a pipe");
    running_server started = {.process = fork_child()};
    if (started.process == 0) {
        dup2(ends[1], STDOUT_FILENO);
        execl(pqboot, pqboot, "serve", "--db", location, "--keys", keys, "--listen", "127.0.0.1:0",
              "--checkins-per-address", "0", NULL);
        _exit(1);
    }
    close(ends[1]);
    started.output = fdopen(ends[0], "r");
    char line[128];
    require(fgets(line, sizeof line, started.output) != NULL, "start a server");
    started.port = (uint16_t)strtoul(strrchr(line, ':') + 1, NULL, 10);
    return started;
}

/* The peak comes from /proc, since that of getrusage includes this process, from before the exec.
 */
static void stop_server(const running_server *started, double *peak_megabytes) {
    AUTO_TEXT path = text_format("/proc/%d/status", started->process);
    FILE *status = fopen(path, "r");
    require(status != NULL, "read a server's status");
    for (char line[256]; fgets(line, sizeof line, status) != NULL;) {
        const double peak = strncmp(line, "VmHWM:", 6) == 0 ? strtod(line + 6, NULL) * 1024e-6 : 0;
        *peak_megabytes = peak > *peak_megabytes ? peak : *peak_megabytes;
    }
    fclose(status);
    int ending = 1;
    require(kill(started->process, SIGTERM) == 0 && waitpid(started->process, &ending, 0) > 0 &&
                ending == 0,
            "stop a server");
    fclose(started->output);
}

static double servers_cpu_seconds(const row *self) {
    double total = 0;
    for (size_t i = 0; i < self->server_count; i++) {
        clockid_t clock;
        struct timespec used;
        require(clock_getcpuclockid(self->servers[i].process, &clock) == 0 &&
                    clock_gettime(clock, &used) == 0,
                "read a server's CPU time");
        total += (double)used.tv_sec + (double)used.tv_nsec / 1e9;
    }
    return total;
}

static bool send_full(hpke_suite *suite, client *link, caller *device, kind which) {
    const encrypted_checkin *sent = &device->full[which];
    pqb_response answer;
    return client_post(link, sent->request, 6) &&
           mock_device_decrypt(suite, sent, link->last.payload, &answer) && answer.accepted &&
           answer.offer.size != 0 &&
           mock_chain_begin(suite, sent, link->last.payload, &device->step);
}

static bool send_short(hpke_suite *suite, client *link, caller *device) {
    const pqb_short_status status = {.battery = 100, .mode = PQB_MODE_HYBRID};
    uint8_t request[PQB_SHORT_SIZE];
    pqb_short_order order;
    return mock_short_encrypt(suite, &device->step, &status, request) &&
           client_post_short(link, request) &&
           mock_short_decrypt(suite, &device->step, link->last.payload, &order) && !order.come;
}

static bool send_share(hpke_suite *suite, kind which, uint16_t port, caller *callers,
                       size_t first) {
    AUTO_CLIENT link = {0};
    bool done = true;
    for (size_t i = first; done && i < TURN; i += CLIENTS) {
        done = client_open(&link, port) &&
               (which == SHORT ? send_short(suite, &link, &callers[i])
                               : send_full(suite, &link, &callers[i], which));
    }
    return done;
}

static void send_turn(hpke_suite *suite, row *self, kind which, size_t first) {
    pid_t clients[CLIENTS];
    const double start = process_clock();
    const double cpu_start = servers_cpu_seconds(self);
    for (size_t i = 0; i < CLIENTS; i++) {
        clients[i] = fork_child();
        if (clients[i] == 0) {
            const uint16_t port = self->servers[i % self->server_count].port;
            _exit(send_share(suite, which, port, self->callers + first, i) ? 0 : 1);
        }
    }
    for (size_t i = 0; i < CLIENTS; i++) {
        int ending = 1;
        require(waitpid(clients[i], &ending, 0) > 0 && ending == 0, "get every check-in accepted");
    }
    self->seconds[which] += process_clock() - start;
    self->cpu_seconds[which] += servers_cpu_seconds(self) - cpu_start;
    if (which != SHORT) {
        self->bare_seconds[which] += bare_cost(&self->local, self->callers->full);
    }
}

static void begin_row(row *self) {
    checkin_judge *local = &self->local;
    self->callers = mmap(NULL, CHECKINS * sizeof *self->callers, PROT_READ | PROT_WRITE,
                         MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    require(self->callers != MAP_FAILED &&
                judge_add_keys(local, keys, (passphrase_source){0}, (uint8_t[DIGEST_SIZE]){0}) &&
                judge_open(local, self->location),
            "open the fleet");
    encrypt_all(local, self->fleet_size, self->callers);
    fleet_close(&local->fleet);
    for (size_t i = 0; i < self->server_count; i++) {
        self->servers[i] = start_server(self->location);
    }
}

static void end_row(row *self) {
    double peak_megabytes = 0;
    for (size_t i = 0; i < self->server_count; i++) {
        stop_server(&self->servers[i], &peak_megabytes);
    }
    munmap(self->callers, CHECKINS * sizeof *self->callers);
    judge_close(&self->local);
    const double *bare = self->bare_seconds;
    const double shorts = SHORT_ROUNDS * CHECKINS;
    printf(
        "%-10s  %7u  %7zu  %11.0f  %14.0f  %13.0f  %5.2f  %11.2f  %7.0f  %18.0f  %14.0f  %13.1f\n",
        self->name, self->fleet_size, self->server_count, CHECKINS / self->seconds[FULL],
        CHECKINS / self->cpu_seconds[FULL], CHECKINS / bare[FULL],
        bare[FULL] / self->cpu_seconds[FULL], bare[FIRST] / self->cpu_seconds[FIRST],
        peak_megabytes, shorts / self->seconds[SHORT], shorts / self->cpu_seconds[SHORT],
        SHORT_ROUNDS * self->cpu_seconds[FULL] / self->cpu_seconds[SHORT]);
}

/* The rows take turns, with each other and with OpenSSL alone, so that a drift in the machine's
 * speed falls on them alike. */
static void measure(row *rows, size_t count) {
    hpke_suite *suite = hpke_suite_new();
    require(suite != NULL, "set up HPKE");
    for (size_t i = 0; i < count; i++) {
        begin_row(&rows[i]);
    }
    for (kind which = FIRST; which < KINDS; which++) {
        for (size_t sent = 0; sent < (which == SHORT ? SHORT_ROUNDS : 1) * CHECKINS; sent += TURN) {
            for (size_t i = 0; i < count; i++) {
                send_turn(suite, &rows[i], which, sent % CHECKINS);
            }
        }
    }
    for (size_t i = 0; i < count; i++) {
        end_row(&rows[i]);
    }
    hpke_suite_free(&suite);
}

int main(int argc, char **argv) {
    require(argc == 3 || argc == 4, "run without PQBOOT and FOLDER");
    pqboot = argv[1];
    keys = text_format("%s/keys", argv[2]);
    AUTO_TEXT small = text_format("%s/small.db", argv[2]);
    AUTO_TEXT large = text_format("%s/large.db", argv[2]);
    const char *url = argv[3];
    buffer devices = {0};
    for (uint32_t number = 0; number < LARGE_FLEET; number++) {
        AUTO_MOCK_DEVICE device = {0};
        require(mock_device_init(&device, number), "make a device");
        const applicant next = {.identity = device.identity, .factory = factory};
        buffer_append(&devices, &next, sizeof next);
    }
    populate(small, (const applicant *)devices.data, SMALL_FLEET);
    populate(large, (const applicant *)devices.data, LARGE_FLEET);
    if (url != NULL) {
        populate(url, (const applicant *)devices.data, LARGE_FLEET);
    }
    buffer_free(&devices);

    printf("%d check-ins a row, from %d clients. CPU time and memory are pqboot's, not "
           "PostgreSQL's.\n\n"
           "Database    Devices  Servers  Each second  Per CPU second  OpenSSL alone  Ratio  "
           "First ratio  Peak MB  "
           "Short: each second  Per CPU second  Times cheaper\n",
           CHECKINS, CLIENTS);
    row both_sizes[] = {
        {.name = "SQLite", .location = small, .fleet_size = SMALL_FLEET, .server_count = 1},
        {.name = "SQLite", .location = large, .fleet_size = LARGE_FLEET, .server_count = 1},
    };
    measure(both_sizes, 2);
    for (size_t count = 1; url != NULL && count <= MAX_SERVERS; count++) {
        row shared = {.name = "PostgreSQL",
                      .location = url,
                      .fleet_size = LARGE_FLEET,
                      .server_count = count};
        measure(&shared, 1);
    }
    return 0;
}
