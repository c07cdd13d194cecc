/* Commands and their arguments. Each command declares its options as data, and gets parsing by
 * argp, --help and --json from here. */
#ifndef PQB_HOST_CLI_H
#define PQB_HOST_CLI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    CLI_MAX_GIVEN = 128
};

typedef struct {
    const char *name;   /* without the dashes */
    const char *values; /* what --help calls the value; NULL for a flag; two words for two values */
    const char *help;
    enum {
        CLI_OPTIONAL,
        CLI_REQUIRED,
        CLI_REPEATED,
    } use;
    char letter;       /* the short spelling, or 0 */
    const char *alias; /* another long spelling, or NULL */
} cli_option;

typedef struct {
    const cli_option *option;
    const char *values[2];
} cli_given;

typedef struct {
    cli_given given[CLI_MAX_GIVEN];
    size_t given_count;
    char **operands;
    size_t operand_count;
} cli_args;

typedef struct {
    const char *name;     /* one word, or two as in "policy check" */
    const char *operands; /* as in "IN OUT"; the last may be "[OPTIONAL]" or "MANY..." */
    const char *summary;
    const char *details;       /* further paragraphs for --help, or NULL */
    const cli_option *options; /* ends with an entry that has no name */
    bool (*run)(const cli_args *args);
    bool needs_scratch; /* it makes temporary folders, which Ctrl-C must not leave behind */
} cli_command;

/* The options that every command takes. */
extern const cli_option cli_common_options[];

/* False at the end of a list of options, and for a command that has no list. */
static inline bool cli_is_option(const cli_option *option) {
    return option != NULL && option->name != NULL;
}

/* Parses the arguments after the command's name, then runs it or prints its help. */
bool cli_run(const cli_command *command, int count, char **arguments);

/* The option's value, or NULL if it was not given. For a flag, "". */
const char *cli_value(const cli_args *args, const char *name);

static inline bool cli_flag(const cli_args *args, const char *name) {
    return cli_value(args, name) != NULL;
}

/* The index'th use of a repeated option, or NULL. */
const cli_given *cli_repeated(const cli_args *args, const char *name, size_t index);

/* Reads an option as number_parse_u32 does. If the option was not given, `value` is left alone. */
bool cli_number(const cli_args *args, const char *name, uint32_t least, uint32_t most,
                uint32_t *value);

#endif
