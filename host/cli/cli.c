#include "host/cli/cli.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "host/base/buffer.h"
#include "host/base/error.h"
#include "host/base/number.h"
#include "host/base/output.h"
#include "host/cli/imgtool.h"

enum {
    MAX_OPTIONS = 48,
    FIRST_CODE = 256, /* getopt's code for an option is this plus its index */
};

const cli_option cli_common_options[] = {
    {.name = "json", .help = "print one JSON object a line, and nothing else"},
    {.name = "help", .letter = 'h', .help = "print this text"},
    {0},
};

/* A command's options and the common ones, in the forms that getopt_long takes. */
typedef struct {
    const cli_option *options[MAX_OPTIONS];
    size_t count;
    struct option long_forms[2 * MAX_OPTIONS + 1];
    size_t long_count;
    char letters[2 * MAX_OPTIONS + 2];
} option_table;

static void add_options(option_table *table, const cli_option *option) {
    for (; cli_is_option(option) && table->count < MAX_OPTIONS; option++) {
        const int has_value = option->values != NULL ? required_argument : no_argument;
        const int code = FIRST_CODE + (int)table->count;
        table->options[table->count++] = option;
        table->long_forms[table->long_count++] =
            (struct option){option->name, has_value, NULL, code};
        if (option->alias != NULL) {
            table->long_forms[table->long_count++] =
                (struct option){option->alias, has_value, NULL, code};
        }
        if (option->letter != 0) {
            char *end = strchr(table->letters, '\0');
            end[0] = option->letter;
            end[1] = has_value ? ':' : '\0';
        }
    }
}

static const cli_option *find_option(const option_table *table, int code) {
    for (size_t i = 0; i < table->count; i++) {
        if (code == FIRST_CODE + (int)i || code == table->options[i]->letter) {
            return table->options[i];
        }
    }
    return NULL;
}

char *cli_synopsis(const cli_command *command) {
    buffer text = {0};
    buffer_printf(&text, "pqboot %s", command->name);
    for (const cli_option *option = command->options; cli_is_option(option); option++) {
        if (option->use == CLI_REQUIRED) {
            buffer_printf(&text, " --%s %s", option->name, option->values);
        }
    }
    buffer_printf(&text, " [OPTION]...%s%s", command->operands[0] != '\0' ? " " : "",
                  command->operands);
    return (char *)text.data;
}

char *cli_spellings(const cli_option *option) {
    buffer text = {0};
    if (option->letter != 0) {
        buffer_printf(&text, "-%c, ", option->letter);
    }
    buffer_printf(&text, "--%s", option->name);
    if (option->alias != NULL) {
        buffer_printf(&text, ", --%s", option->alias);
    }
    if (option->values != NULL) {
        buffer_printf(&text, " %s", option->values);
    }
    return (char *)text.data;
}

static void print_help(const cli_command *command, const option_table *table) {
    AUTO_TEXT synopsis = cli_synopsis(command);
    printf("Usage: %s\n\n%s.\n\n", synopsis, command->summary);
    if (command->details != NULL) {
        printf("%s\n\n", command->details);
    }
    for (size_t i = 0; i < table->count; i++) {
        AUTO_TEXT form = cli_spellings(table->options[i]);
        printf(strlen(form) > 26 ? "  %s\n                             %s\n" : "  %-26s %s\n", form,
               table->options[i]->help);
    }
}

/* How many long spellings start with `start`. */
static size_t count_starting(const option_table *table, const char *start) {
    size_t count = 0;
    for (size_t i = 0; i < table->long_count; i++) {
        count += strncmp(table->long_forms[i].name, start, strlen(start)) == 0;
    }
    return count;
}

/* Says what getopt_long did not like. `last` is the last argument that it has finished with, which
 * for a letter in the middle of a group is an earlier one. */
static bool fail_option(const cli_command *command, const option_table *table, int code,
                        const char *last) {
    const cli_option *known = optopt != 0 ? find_option(table, optopt) : NULL;
    if (code == ':') {
        return FAIL(ERROR_INPUT, "no value after '%s'; see 'pqboot %s --help'", last,
                    command->name);
    }
    if (known != NULL) {
        return FAIL(ERROR_INPUT, "--%s takes no value", known->name);
    }
    AUTO_TEXT typed = optopt != 0 ? text_format("-%c", optopt)
                                  : text_format("%.*s", (int)strcspn(last, "="), last);
    const char *advice = imgtool_advice(command->name, typed);
    if (advice != NULL) {
        return FAIL(ERROR_INPUT, "unknown option '%s', which is imgtool's; %s", typed, advice);
    }
    const bool is_ambiguous = optopt == 0 && count_starting(table, typed + 2) > 1;
    return FAIL(ERROR_INPUT, "%s option '%s'; see 'pqboot %s --help'",
                is_ambiguous ? "ambiguous" : "unknown", typed, command->name);
}

static bool parse_options(const cli_command *command, const option_table *table, int count,
                          char **arguments, cli_args *args) {
    opterr = 0;
    optind = 0;
    int code = 0;
    while ((code = getopt_long(count, arguments, table->letters, table->long_forms, NULL)) != -1) {
        const cli_option *option = find_option(table, code);
        if (option == NULL) {
            return fail_option(command, table, code, arguments[optind - 1]);
        }
        if (option->use != CLI_REPEATED && option->values != NULL && cli_flag(args, option->name)) {
            return FAIL(ERROR_INPUT, "--%s is given twice", option->name);
        }
        if (args->given_count == CLI_MAX_GIVEN) {
            return FAIL(ERROR_INPUT, "more than %d options", CLI_MAX_GIVEN);
        }
        cli_given *given = &args->given[args->given_count++];
        *given = (cli_given){option, {option->values != NULL ? optarg : "", NULL}};
        if (option->values != NULL && strchr(option->values, ' ') != NULL) {
            if (optind == count) {
                return FAIL(ERROR_INPUT, "--%s takes %s", option->name, option->values);
            }
            given->values[1] = arguments[optind++];
        }
    }
    args->operands = arguments + optind;
    args->operand_count = (size_t)(count - optind);
    return true;
}

static bool check_complete(const cli_command *command, const option_table *table,
                           const cli_args *args) {
    for (size_t i = 0; i < table->count; i++) {
        const cli_option *option = table->options[i];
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
        return FAIL(ERROR_INPUT, "%s takes %s; see 'pqboot %s --help'", command->name,
                    words > 0 ? command->operands : "only options", command->name);
    }
    return true;
}

bool cli_run(const cli_command *command, int count, char **arguments) {
    option_table table = {.letters = ":"};
    add_options(&table, command->options);
    add_options(&table, cli_common_options);
    cli_args args = {0};
    /* getopt skips the first argument, which here is the last word of the command's name. */
    if (!parse_options(command, &table, count + 1, arguments - 1, &args)) {
        return false;
    }
    if (cli_flag(&args, "help")) {
        print_help(command, &table);
        return true;
    }
    if (cli_flag(&args, "json")) {
        output_use_json(); /* main misses it if it is abbreviated */
    }
    return check_complete(command, &table, &args) && command->run(&args);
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
