/* Completion for bash, from the tables that the commands parse their arguments with. */
#include <string.h>

#include "host/base/buffer.h"
#include "host/cli/commands.h"
#include "host/cli/output.h"

/* Whatever is neither a command nor an option is left to bash, which offers file names. */
static const char ending[] =
    "    *)\n"
    "        for name in \"${commands[@]}\"; do\n"
    "            if [[ \"$name \" == \"$before\"?* ]]; then\n"
    "                name=${name#\"$before\"}\n"
    "                words+=\" ${name%% *}\"\n"
    "            fi\n"
    "        done\n"
    "        [ \"$COMP_CWORD\" -gt 1 ] || words+=' --help --version'\n"
    "        ;;\n"
    "    esac\n"
    "    [[ $current != -* ]] || words+=$options\n"
    "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\" | sort -u)\n"
    "}\n"
    "complete -o default -F _pqboot pqboot\n";

static void add_options(buffer *script, const cli_option *option) {
    for (; cli_is_option(option); option++) {
        buffer_printf(script, " --%s", option->name);
        if (option->alias != NULL) {
            buffer_printf(script, " --%s", option->alias);
        }
    }
}

static bool run(const cli_args *args) {
    (void)args;
    AUTO_BUFFER script = {0};
    buffer_printf(&script, "# shellcheck shell=bash\n_pqboot() {\n    local commands=(");
    for (size_t i = 0; cli_commands[i] != NULL; i++) {
        buffer_printf(&script, " '%s'", cli_commands[i]->name);
    }
    buffer_printf(&script, " )\n"
                           "    local current=${COMP_WORDS[COMP_CWORD]} before name words options\n"
                           "    before=\"${COMP_WORDS[*]:1:COMP_CWORD-1} \"\n"
                           "    before=${before# } words='' options=''\n"
                           "    case $before in\n");
    for (size_t i = 0; cli_commands[i] != NULL; i++) {
        buffer_printf(&script, "    '%s '*) options='", cli_commands[i]->name);
        add_options(&script, cli_commands[i]->options);
        add_options(&script, cli_common_options);
        buffer_printf(&script, "' ;;\n");
    }
    buffer_append(&script, ending, strlen(ending));
    output_text("%s", (const char *)script.data);
    output_json(json_pack("{so}", "text", json_text((const char *)script.data)));
    return true;
}

const cli_command completion_command = {
    .name = "completion",
    .operands = "",
    .summary = "Print the completion script for bash",
    .details = "To use it in this shell: source <(pqboot completion)",
    .run = run,
};
