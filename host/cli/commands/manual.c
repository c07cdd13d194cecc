/* The man page, from the tables that the commands parse their arguments with. */
#include "host/base/buffer.h"
#include "host/cli/commands.h"
#include "host/cli/help.h"
#include "host/cli/output.h"

/* Adds a request, then text that roff prints as it is. A blank line starts a paragraph. */
static void add(buffer *page, const char *request, const char *text) {
    buffer_printf(page, "%s\n\\&", request);
    for (const char *c = text; *c != '\0'; c++) {
        if (c[0] == '\n' && c[1] == '\n') {
            buffer_printf(page, "\n.PP");
        } else if (*c == '\n') {
            buffer_printf(page, c[1] == ' ' ? "\n.br\n\\&" : "\n\\&");
        } else if (*c == '-' || *c == '\\') {
            buffer_printf(page, *c == '-' ? "\\-" : "\\e");
        } else if ((unsigned char)c[0] == 0xC2 && c[1] != '\0') { /* UTF-8 for a sign such as µ */
            buffer_printf(page, "\\[u%04X]", (unsigned char)*++c);
        } else {
            buffer_append(page, c, 1);
        }
    }
    buffer_printf(page, "\n");
}

/* As in "-v, --version V". */
static char *all_spellings(const cli_option *option) {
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

static void add_options(buffer *page, const cli_option *option) {
    for (; cli_is_option(option); option++) {
        AUTO_TEXT spellings = all_spellings(option);
        add(page, ".TP\n.B", spellings);
        add(page, ".", option->help);
    }
}

static void add_command(buffer *page, const cli_command *command) {
    AUTO_TEXT synopsis = help_synopsis(command);
    AUTO_TEXT summary = text_format("%s.", command->summary);
    add(page, ".SS", synopsis);
    add(page, ".", summary);
    if (command->details != NULL) {
        add(page, ".PP", command->details);
    }
    add_options(page, command->options);
}

static bool run(const cli_args *args) {
    (void)args;
    AUTO_BUFFER page = {0};
    buffer_printf(&page, ".TH PQBOOT 1 \"\" \"pqboot " PQBOOT_VERSION "\" \"User Commands\"\n"
                         ".nh\n.ad l\n.SH NAME\npqboot \\- " HELP_PURPOSE "\n");
    add(&page, ".SH SYNOPSIS", "pqboot COMMAND [OPTION...]");
    add(&page, ".SH OPTIONS", "Every command takes these.");
    add_options(&page, cli_common_options);
    buffer_printf(&page, ".SH COMMANDS\n");
    for (size_t i = 0; cli_commands[i] != NULL; i++) {
        add_command(&page, cli_commands[i]);
    }
    add(&page, ".SH EXIT STATUS", HELP_EXIT_STATUS ".");
    add(&page, ".SH FILES",
        "Beside the command's own folder, share/pqboot holds the firmware, the policies and the\n"
        "examples, and share/doc/pqboot holds the documentation.");
    output_text("%s", (const char *)page.data);
    output_json(json_pack("{so}", "text", json_text((const char *)page.data)));
    return true;
}

const cli_command manual_command = {
    .name = "manual",
    .operands = "",
    .summary = "Print the man page",
    .details = "To read it: pqboot manual | man -l -",
    .run = run,
};
