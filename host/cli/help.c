#include "host/cli/help.h"

#include <errno.h>
#include <string.h>

/* Each option is a group of its own, which keeps argp from sorting them. */
static void add_entry(buffer *entries, struct argp_option entry) {
    const int index = (int)(entries->size / sizeof entry);
    entry.key = entry.key != 0 ? entry.key : HELP_FIRST_KEY + index;
    entry.group = (entry.flags & OPTION_ALIAS) != 0 ? 0 : index + 1;
    buffer_append(entries, &entry, sizeof entry);
}

static void add_options(buffer *entries, const cli_option *option) {
    for (; cli_is_option(option); option++) {
        add_entry(entries, (struct argp_option){
                               .name = option->name, .arg = option->values, .doc = option->help});
        if (option->alias != NULL) {
            add_entry(entries, (struct argp_option){.name = option->alias, .flags = OPTION_ALIAS});
        }
        if (option->letter != 0) {
            add_entry(entries, (struct argp_option){.key = option->letter, .flags = OPTION_ALIAS});
        }
    }
}

void help_list_options(const cli_command *command, buffer *entries) {
    add_options(entries, command->options);
    add_options(entries, cli_common_options);
    buffer_extend(entries, 0, sizeof(struct argp_option));
}

/* The required options and the operands, each after a space. */
static char *needed_arguments(const cli_command *command) {
    buffer text = {0};
    for (const cli_option *option = command->options; cli_is_option(option); option++) {
        if (option->use == CLI_REQUIRED) {
            buffer_printf(&text, " --%s %s", option->name, option->values);
        }
    }
    buffer_printf(&text, "%s%s", command->operands[0] != '\0' ? " " : "", command->operands);
    return (char *)text.data;
}

char *help_synopsis(const cli_command *command) {
    AUTO_TEXT needed = needed_arguments(command);
    return text_format("%s %s [OPTION...]%s", program_invocation_short_name, command->name, needed);
}

/* argp fills paragraphs, so only the breaks between them and before indented lines stay. */
static void join_lines(char *text) {
    for (char *c = strchr(text, '\n'); c != NULL; c = strchr(c + 1, '\n')) {
        if (c > text && c[-1] != '\n' && c[1] != '\n' && c[1] != ' ') {
            *c = ' ';
        }
    }
}

static void print(const buffer *entries, char *name, const char *arguments, const char *text) {
    const struct argp description = {
        .options = (const struct argp_option *)entries->data, .args_doc = arguments, .doc = text};
    argp_help(&description, stdout, ARGP_HELP_SHORT_USAGE | ARGP_HELP_DOC | ARGP_HELP_LONG, name);
}

void help_print(const cli_command *command) {
    AUTO_BUFFER entries = {0};
    help_list_options(command, &entries);
    AUTO_TEXT name = text_format("%s %s", program_invocation_short_name, command->name);
    AUTO_TEXT needed = needed_arguments(command);
    AUTO_TEXT text = command->details != NULL
                         ? text_format("%s.\n\n%s", command->summary, command->details)
                         : text_format("%s.", command->summary);
    join_lines(text);
    print(&entries, name, needed[0] != '\0' ? needed + 1 : NULL, text);
}

void help_print_commands(const cli_command *const *commands, const char *prefix) {
    AUTO_BUFFER entries = {0};
    for (; *commands != NULL; commands++) {
        if (strncmp((*commands)->name, prefix, strlen(prefix)) == 0) {
            add_entry(&entries, (struct argp_option){.name = (*commands)->name,
                                                     .flags = OPTION_DOC | OPTION_NO_USAGE,
                                                     .doc = (*commands)->summary});
        }
    }
    buffer_extend(&entries, 0, sizeof(struct argp_option));
    AUTO_TEXT name = text_format("%s COMMAND", program_invocation_short_name);
    print(&entries, name, NULL,
          HELP_PURPOSE ".\vEvery command takes --help and --json.\n"
                       "Exit status: " HELP_EXIT_STATUS ".\n");
}
