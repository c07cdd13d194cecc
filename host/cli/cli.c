#include "host/cli/cli.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "host/base/decode.h"
#include "host/base/error.h"
#include "host/base/number.h"
#include "host/cli/help.h"
#include "host/cli/imgtool.h"
#include "host/cli/interrupt.h"

const cli_option cli_common_options[] = {
    {.name = "json", .help = "print one JSON object a line, and nothing else"},
    {.name = "help", .letter = 'h', .help = "print this text"},
    {0},
};

typedef struct {
    const cli_command *command;
    const struct argp_option *entries;
    cli_args *args;
    buffer *operands;
} parser;

/* The option with this letter, or else this long spelling; or NULL. */
static const cli_option *find_in(const cli_option *option, int letter, const char *name) {
    for (; cli_is_option(option); option++) {
        if (name == NULL ? option->letter == letter
                         : strcmp(option->name, name) == 0 ||
                               (option->alias != NULL && strcmp(option->alias, name) == 0)) {
            return option;
        }
    }
    return NULL;
}

static const cli_option *find_option(const cli_command *command, int letter, const char *name) {
    const cli_option *own = find_in(command->options, letter, name);
    return own != NULL ? own : find_in(cli_common_options, letter, name);
}

/* argp takes any start of a name that is not ambiguous. But --trust would then waive a check, and
 * --burn spend fuses, and what each means would change with every option that is added. */
static bool check_in_full(const char *name, const char *value, const struct argp_state *state) {
    const char *last = state->argv[state->next - 1];
    const char *typed = value == last ? state->argv[state->next - 2] : last;
    const size_t length = strcspn(typed, "=");
    return length == strlen("--") + strlen(name) ||
           FAIL(ERROR_INPUT, "'%.*s' is not an option; if you mean --%s, write it in full",
                (int)length, typed, name);
}

static bool take_option(const cli_option *option, const char *value, struct argp_state *state,
                        cli_args *args) {
    if (option->use != CLI_REPEATED && option->values != NULL && cli_flag(args, option->name)) {
        return FAIL(ERROR_INPUT, "--%s is given twice", option->name);
    }
    if (args->given_count == CLI_MAX_GIVEN) {
        return FAIL(ERROR_INPUT, "more than %d options", CLI_MAX_GIVEN);
    }
    cli_given *given = &args->given[args->given_count++];
    *given = (cli_given){option, {value != NULL ? value : "", NULL}};
    if (option->values != NULL && strchr(option->values, ' ') != NULL) {
        if (state->next == state->argc) {
            return FAIL(ERROR_INPUT, "--%s takes %s", option->name, option->values);
        }
        given->values[1] = state->argv[state->next++];
    }
    return true;
}

static error_t take(int key, char *value, struct argp_state *state) {
    const parser *self = state->input;
    if (key == ARGP_KEY_INIT) {
        state->err_stream = NULL; /* for its own "Try --help" */
        return 0;
    }
    if (key == ARGP_KEY_ARG) {
        buffer_append(self->operands, (const void *)&value, sizeof value);
        return 0;
    }
    if (key >= ARGP_KEY_END) {
        return ARGP_ERR_UNKNOWN;
    }
    const char *name = key >= HELP_FIRST_KEY ? self->entries[key - HELP_FIRST_KEY].name : NULL;
    const bool taken = (name == NULL || check_in_full(name, value, state)) &&
                       take_option(find_option(self->command, key, name), value, state, self->args);
    return taken ? 0 : EINVAL;
}

/* argp tells of a wrong option only by printing to stderr, which glibc lets a program point
 * elsewhere. So its words can go out as every other failure's do, in JSON too. */
static bool parse_quietly(parser *self, int count, char **arguments, char **complaint) {
    const struct argp description = {.options = self->entries, .parser = take};
    size_t size = 0;
    FILE *const errors = stderr;
    stderr = open_memstream(complaint, &size);
    if (stderr == NULL) {
        out_of_memory();
    }
    const error_t failure = argp_parse(&description, count, arguments,
                                       ARGP_IN_ORDER | ARGP_NO_HELP | ARGP_NO_EXIT, NULL, self);
    fclose(stderr);
    stderr = errors;
    return failure == 0;
}

static bool parse(parser *self, int count, char **arguments) {
    AUTO_TEXT complaint = NULL;
    if (parse_quietly(self, count, arguments, &complaint)) {
        return true;
    }
    const char *name = self->command->name;
    return imgtool_check_options(name, count - 1, arguments + 1) &&
           FAIL(ERROR_INPUT, "%s; see '%s %s --help'", text_trim(complaint),
                program_invocation_short_name, name);
}

static bool check_complete(const cli_command *command, const cli_args *args) {
    for (const cli_option *option = command->options; cli_is_option(option); option++) {
        if (option->use == CLI_REQUIRED && !cli_flag(args, option->name)) {
            return FAIL(ERROR_INPUT, "%s needs --%s %s", command->name, option->name,
                        option->values);
        }
    }
    size_t words = command->operands[0] != '\0' ? 1 : 0;
    for (const char *c = command->operands; *c != '\0'; c++) {
        words += *c == ' ' ? 1 : 0;
    }
    const size_t least = strchr(command->operands, '[') != NULL ? words - 1 : words;
    const size_t most = strstr(command->operands, "...") != NULL ? SIZE_MAX : words;
    if (args->operand_count < least || args->operand_count > most) {
        return FAIL(ERROR_INPUT, "%s takes %s; see '%s %s --help'", command->name,
                    words > 0 ? command->operands : "only options", program_invocation_short_name,
                    command->name);
    }
    return true;
}

bool cli_run(const cli_command *command, int count, char **arguments) {
    AUTO_BUFFER entries = {0};
    AUTO_BUFFER operands = {0};
    cli_args args = {0};
    help_list_options(command, &entries);
    parser self = {command, (const struct argp_option *)entries.data, &args, &operands};
    /* argp's program name, which starts its complaints, is the last word of the command's. */
    if (!parse(&self, count + 1, arguments - 1)) {
        return false;
    }
    if (cli_flag(&args, "help")) {
        help_print(command);
        return true;
    }
    args.operand_count = operands.size / sizeof(char *);
    buffer_extend(&operands, 0, sizeof(char *));
    args.operands = (char **)operands.data;
    return check_complete(command, &args) &&
           (command->needs_scratch ? interrupt_run_in_scratch(command, &args)
                                   : command->run(&args));
}

const cli_given *cli_repeated(const cli_args *args, const char *name, size_t index) {
    for (size_t i = 0; i < args->given_count; i++) {
        if (strcmp(args->given[i].option->name, name) == 0 && index-- == 0) {
            return &args->given[i];
        }
    }
    return NULL;
}

const char *cli_value(const cli_args *args, const char *name) {
    const cli_given *given = cli_repeated(args, name, 0);
    return given != NULL ? given->values[0] : NULL;
}

bool cli_number(const cli_args *args, const char *name, uint32_t least, uint32_t most,
                uint32_t *value) {
    const char *text = cli_value(args, name);
    if (text != NULL && (!number_parse_u32(text, value) || *value < least || *value > most)) {
        return FAIL(ERROR_INPUT, "--%s: '%s' is not a whole number from %" PRIu32 " to %" PRIu32,
                    name, text, least, most);
    }
    return true;
}
