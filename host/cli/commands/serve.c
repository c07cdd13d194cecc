#include <errno.h>
#include <inttypes.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "host/cli/commands.h"
#include "host/cli/exit_status.h"
#include "host/cli/options.h"
#include "host/cli/output.h"
#include "host/cli/passphrase.h"
#include "host/server/server.h"

#define DEFAULT_ADDRESS "127.0.0.1:5683"

static volatile sig_atomic_t stopping;

static void stop(int number) {
    (void)number;
    stopping = 1;
}

/* Until this, a signal ends the process, even while it waits for the database. */
static bool catch_signals(void) {
    const struct sigaction action = {.sa_handler = stop};
    signal(SIGPIPE, SIG_IGN); /* whoever reads the log may go away */
    return (sigaction(SIGTERM, &action, NULL) == 0 && sigaction(SIGINT, &action, NULL) == 0) ||
           FAIL(ERROR_INTERNAL, "cannot catch signals: %s", strerror(errno));
}

/* Nobody is there to type the passphrase of a key that comes later. */
static bool close_input(void) {
    return freopen("/dev/null", "r", stdin) != NULL ||
           FAIL(ERROR_UNAVAILABLE, "/dev/null: %s", strerror(errno));
}

static void print_line(void *context, server_log_level level, const char *line) {
    (void)context;
    if (level == SERVER_WARNING) {
        output_warning("%s", line);
    } else {
        output_text("%s\n", line);
    }
}

static bool are_paired(const cli_args *args, const char *one, const char *other) {
    return cli_flag(args, one) == cli_flag(args, other) ||
           FAIL(ERROR_INPUT, "--%s and --%s need each other", one, other);
}

static bool read_api(const cli_args *args, api_config *config) {
    static const char *const dependent[] = {"tls-cert", "behind-proxy", "release-keys", "profile"};
    *config = (api_config){
        .address = cli_value(args, "http"),
        .certificate_file = cli_value(args, "tls-cert"),
        .key_file = cli_value(args, "tls-key"),
        .is_behind_proxy = cli_flag(args, "behind-proxy"),
        .profile = cli_value(args, "profile"),
        .public_keys = cli_value(args, cli_flag(args, "release-keys") ? "release-keys" : "keys")};
    for (size_t i = 0; config->address == NULL && i < sizeof dependent / sizeof dependent[0]; i++) {
        if (cli_flag(args, dependent[i])) {
            return FAIL(ERROR_INPUT, "--%s needs --http", dependent[i]);
        }
    }
    return are_paired(args, "tls-cert", "tls-key");
}

static bool open_server(const cli_args *args, server *self) {
    const char *address = cli_value(args, "listen");
    AUTO_BUFFER old_keys = {0};
    size_t count = 0;
    for (const cli_given *old; (old = cli_repeated(args, "old-keys", count)) != NULL; count++) {
        buffer_append(&old_keys, (const void *)&old->values[0], sizeof old->values[0]);
    }
    uint32_t threads = 0;
    uint32_t rate = RATE_DEFAULT;
    if (!cli_number(args, "threads", 1, QUEUE_MAX_THREADS, &threads) ||
        !cli_number(args, "checkins-per-address", 0, 1000000, &rate) ||
        !are_paired(args, "webhook", "webhook-secret")) {
        return false;
    }
    server_config config = {.database = cli_value(args, "db"),
                            .address = address != NULL ? address : DEFAULT_ADDRESS,
                            .key_folder = cli_value(args, "keys"),
                            .old_key_folders = (const char *const *)old_keys.data,
                            .old_key_count = count,
                            .passphrase = passphrase_from(cli_value(args, "passphrase-file")),
                            .log = {.write = print_line},
                            .threads = threads,
                            .checkins_per_address = rate,
                            .device_address = cli_value(args, "device-http"),
                            .webhook_url = cli_value(args, "webhook"),
                            .webhook_secret_file = cli_value(args, "webhook-secret")};
    return read_api(args, &config.api) && server_open(self, &config);
}

static void report_outcomes(const checkin_judge *self) {
    json_t *counts = json_object();
    output_text("Stopped. Check-ins:");
    for (checkin_outcome i = 0; i < OUTCOME_COUNT; i++) {
        json_object_set_new(counts, outcome_name(i), json_integer((json_int_t)self->outcomes[i]));
        if (i == OUTCOME_ACCEPTED || self->outcomes[i] != 0) {
            output_text("%s %" PRIu64 " %s", i == 0 ? "" : ",", self->outcomes[i], outcome_name(i));
        }
    }
    output_text(".\n");
    output_json(json_pack("{so}", "checkins", counts));
}

/* CoAP's line comes last, so whoever waits for it has them all. */
static void announce(const server *self) {
    const char *for_devices = self->devices.listener.url;
    const char *for_operators = self->api.listener.url;
    if (for_operators != NULL) {
        output_text("Listening on %s\n", for_operators);
    }
    if (for_devices != NULL) {
        output_text("Listening for devices on %s\n", for_devices);
    }
    output_text("Listening on %s\n", self->coap.url);
    output_json(json_pack("{so si so so}", "listening", json_text(self->coap.url), "port",
                          self->coap.port, "http", json_text(for_operators), "device_http",
                          json_text(for_devices)));
}

/* With every core busy, a thread that is woken then waits its turn, and finds more to do at once.
 * Threads inherit this, and it is no matter if it is refused. */
static void ask_for_fewer_switches(void) {
    if (sched_getscheduler(0) == SCHED_OTHER) {
        (void)sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0});
    }
}

static bool run(const cli_args *args) {
    AUTO_SERVER self = {0};
    ask_for_fewer_switches();
    if (!open_server(args, &self) || !close_input() || !catch_signals()) {
        return false;
    }
    bool done = server_start(&self);
    if (done) {
        announce(&self);
        done = server_run(&self, &stopping);
    }
    const bool stopped = server_stop(&self);
    if (done) {
        report_outcomes(&self.judge);
    }
    if (!stopped) {
        output_warning("%s", done ? "stopped without waiting for the database" : error_message());
        _exit(exit_status());
    }
    return done;
}

static const cli_option options[] = {
    DB_OPTION,
    {.name = "keys",
     .values = "KEYS",
     .help = "the folder with the server's private keys",
     .use = CLI_REQUIRED},
    {.name = "listen",
     .values = "ADDR:PORT",
     .help = "default " DEFAULT_ADDRESS "; port 0 picks a free one"},
    {.name = "old-keys",
     .values = "DIR",
     .help = "earlier server keys, for devices on an older bundle",
     .use = CLI_REPEATED},
    PASSPHRASE_OPTION,
    {.name = "http", .values = "ADDR:PORT", .help = "also serve the API and the console there"},
    {.name = "tls-cert", .values = "FILE", .help = "its certificate and their chain, in PEM"},
    {.name = "tls-key", .values = "FILE", .help = "that certificate's private key"},
    {.name = "behind-proxy", .help = "a proxy provides its TLS, so it may leave loopback"},
    {.name = "release-keys",
     .values = "DIR",
     .help = "the public keys that verify uploads (default: KEYS)"},
    {.name = "profile",
     .values = "NAME|FILE",
     .help = "for its estimates of energy (default: " PROFILE_PORT ")"},
    {.name = "device-http",
     .values = "ADDR:PORT",
     .help = "also let devices check in and download over HTTP"},
    {.name = "webhook", .values = "URL", .help = "post each halt and each alarm there"},
    {.name = "webhook-secret", .values = "FILE", .help = "the secret that signs those posts"},
    {.name = "checkins-per-address",
     .values = "N",
     .help = "the most each second (default 500); 0 for no limit"},
    {.name = "threads", .values = "N", .help = "that judge check-ins; by default, for every core"},
    {0},
};

const cli_command serve_command = {
    .name = "serve",
    .operands = "",
    .summary = "Answer check-ins and serve releases, the API and the console",
    .details =
        "It needs no root or image-signing key, and runs until SIGTERM or SIGINT. The other\n"
        "fleet commands take effect while it runs. So does a new server key: copy its two\n"
        "server-*.pem files into a new folder inside KEYS.",
    .options = options,
    .run = run,
};
