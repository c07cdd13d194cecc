/* The pqboot command: finds the subcommand, runs it, and reports how it ended. */
#include <errno.h>
#include <openssl/crypto.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/base/error.h"
#include "host/cli/commands.h"
#include "host/cli/exit_status.h"
#include "host/cli/help.h"
#include "host/cli/imgtool.h"
#include "host/cli/output.h"

static bool is_help(const char *argument) {
    return strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0 ||
           strcmp(argument, "help") == 0;
}

/* Turns "help COMMAND" into "COMMAND --help". */
static void move_help_last(int count, char **arguments) {
    static char option[] = "--help";
    if (count > 1 && strcmp(arguments[0], "help") == 0 && arguments[1][0] != '-') {
        memmove(arguments, arguments + 1, (size_t)(count - 1) * sizeof *arguments);
        arguments[count - 1] = option;
    }
}

static bool dispatch(int count, char **arguments) {
    if (count == 0) {
        return FAIL(ERROR_INPUT, "no command; see '%s --help'", program_invocation_short_name);
    }
    move_help_last(count, arguments);
    if (is_help(arguments[0])) {
        help_print_commands(cli_commands, "");
        return true;
    }
    if (strcmp(arguments[0], "--version") == 0) {
        output_text("pqboot %s\n", PQBOOT_VERSION);
        output_json(json_pack("{ss}", "version", PQBOOT_VERSION));
        return true;
    }
    const size_t length = strlen(arguments[0]);
    bool is_group = false;
    for (size_t i = 0; cli_commands[i] != NULL; i++) {
        const char *name = cli_commands[i]->name;
        if (strcmp(name, arguments[0]) == 0) {
            return cli_run(cli_commands[i], count - 1, arguments + 1);
        }
        if (strncmp(name, arguments[0], length) == 0 && name[length] == ' ') {
            is_group = true;
            if (count > 1 && strcmp(name + length + 1, arguments[1]) == 0) {
                return cli_run(cli_commands[i], count - 2, arguments + 2);
            }
        }
    }
    if (!is_group) {
        return imgtool_check_command(arguments[0]) &&
               FAIL(ERROR_INPUT, "unknown command '%s'; see '%s --help'", arguments[0],
                    program_invocation_short_name);
    }
    if (count > 1 && is_help(arguments[1])) {
        help_print_commands(cli_commands, arguments[0]);
        return true;
    }
    return FAIL(ERROR_INPUT, "%s needs a subcommand; see '%s %s --help'", arguments[0],
                program_invocation_short_name, arguments[0]);
}

/* An OpenSSL that is linked in would read a configuration, which can load code, from a folder of
 * the machine that built it. So it reads only one that the user names. */
static bool start_openssl(void) {
    return !PQBOOT_STATIC_OPENSSL || getenv("OPENSSL_CONF") != NULL ||
           OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, NULL) == 1 ||
           FAIL(ERROR_INTERNAL, "OpenSSL cannot start");
}

int main(int argc, char **argv) {
    /* A parent that ignores SIGCHLD passes that on, and each child's exit status would be lost. */
    signal(SIGCHLD, SIG_DFL);
    /* Looked for first, so that a mistake among the other arguments is reported in JSON too. */
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++) {
        if (strcmp(argv[i], "--json") == 0) {
            output_use_json();
        }
    }
    const int skipped = argc > 1 && strcmp(argv[1], "--json") == 0 ? 2 : 1;
    const bool done = start_openssl() && dispatch(argc - skipped, argv + skipped);
    if (done && fflush(stdout) == 0 && !ferror(stdout)) {
        return EXIT_SUCCESS;
    }
    FAIL(ERROR_UNAVAILABLE, "cannot write to standard output");
    fprintf(stderr, "pqboot: %s\n", error_message());
    if (!output_has_json()) {
        output_json(json_pack("{soss}", "error", json_text(error_message()), "error_class",
                              error_class_name(error_recorded())));
    }
    return exit_status();
}
