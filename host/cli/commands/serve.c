#include <errno.h>
#include <inttypes.h>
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

static bool open_server(const cli_args *args, server *self) {
    const char *address = cli_value(args, "listen");
    AUTO_BUFFER old_keys = {0};
    size_t count = 0;
    for (const cli_given *old; (old = cli_repeated(args, "old-keys", count)) != NULL; count++) {
        buffer_append(&old_keys, (const void *)&old->values[0], sizeof old->values[0]);
    }
    const server_config config = {.database = cli_value(args, "db"),
                                  .address = address != NULL ? address : DEFAULT_ADDRESS,
                                  .key_folder = cli_value(args, "keys"),
                                  .old_key_folders = (const char *const *)old_keys.data,
                                  .old_key_count = count,
                                  .passphrase = passphrase_from(cli_value(args, "passphrase-file")),
                                  .log = {.write = print_line}};
    return server_open(self, &config);
}

static void report_outcomes(const checkin_judge *self) {
    static const char *const names[OUTCOME_COUNT] = {
        [OUTCOME_ACCEPTED] = "accepted", [OUTCOME_UNREADABLE] = "unreadable",
        [OUTCOME_EXPIRED] = "expired",   [OUTCOME_UNENROLLED] = "unenrolled",
        [OUTCOME_REVOKED] = "revoked",   [OUTCOME_FORGED] = "forged",
        [OUTCOME_REPLAYED] = "replayed", [OUTCOME_STALE] = "stale",
        [OUTCOME_FAILED] = "failed",
    };
    json_t *counts = json_object();
    output_text("Stopped. Check-ins:");
    for (size_t i = 0; i < OUTCOME_COUNT; i++) {
        json_object_set_new(counts, names[i], json_integer((json_int_t)self->outcomes[i]));
        if (i == OUTCOME_ACCEPTED || self->outcomes[i] != 0) {
            output_text("%s %" PRIu64 " %s", i == 0 ? "" : ",", self->outcomes[i], names[i]);
        }
    }
    output_text(".\n");
    output_json(json_pack("{so}", "checkins", counts));
}

static bool run(const cli_args *args) {
    AUTO_SERVER self = {0};
    if (!open_server(args, &self) || !close_input() || !catch_signals()) {
        return false;
    }
    bool done = server_start(&self);
    if (done) {
        const listener *coap = &self.coap;
        output_text("Listening on %s\n", coap->url);
        output_json(json_pack("{so si}", "listening", json_text(coap->url), "port", coap->port));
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
    {0},
};

const cli_command serve_command = {
    .name = "serve",
    .operands = "",
    .summary = "Answer check-ins and serve releases over CoAP",
    .details =
        "It needs no root or image-signing key, and runs until SIGTERM or SIGINT. The other\n"
        "fleet commands take effect while it runs. So does a new server key: copy its two\n"
        "server-*.pem files into a new folder inside KEYS.",
    .options = options,
    .run = run,
};
