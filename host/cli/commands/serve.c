#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "host/base/output.h"
#include "host/cli/commands.h"
#include "host/cli/exit_status.h"
#include "host/cli/options.h"
#include "host/image/keys/passphrase.h"
#include "host/server/listener.h"

#define DEFAULT_ADDRESS "127.0.0.1:5683"

static bool load_keys(const cli_args *args, key_watch *keys) {
    bool loaded = key_watch_add(keys, keys->main_folder);
    const cli_given *old;
    for (size_t i = 0; loaded && (old = cli_repeated(args, "old-keys", i)) != NULL; i++) {
        loaded = key_watch_add(keys, old->values[0]);
    }
    if (!loaded) {
        return false;
    }
    key_watch_scan(keys, true);
    /* Nobody is there to type the passphrase of a key that comes later. */
    return freopen("/dev/null", "r", stdin) != NULL ||
           FAIL(ERROR_INPUT, "/dev/null: %s", strerror(errno));
}

static void report_outcomes(const server *self) {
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
    const char *address = cli_value(args, "listen");
    AUTO_SERVER self = {0};
    AUTO_KEY_WATCH keys = {.server = &self,
                           .main_folder = cli_value(args, "keys"),
                           .passphrase_file = cli_value(args, "passphrase-file")};
    AUTO_LISTENER door = {0};
    if (!load_keys(args, &keys) ||
        !listener_open(&door, address != NULL ? address : DEFAULT_ADDRESS) ||
        !listener_connect(&door, cli_value(args, "db"), &keys)) {
        return false;
    }
    bool done = listener_start(&door);
    if (done) {
        output_text("Listening on %s\n", door.url);
        output_json(json_pack("{so si}", "listening", json_text(door.url), "port", door.port));
        done = listener_run(&door);
    }
    const bool stopped = listener_stop(&door);
    if (done) {
        report_outcomes(&self);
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
