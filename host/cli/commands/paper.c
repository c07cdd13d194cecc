/* pqboot paper. */
#include "host/lab/paper.h"

#include <strings.h>

#include "host/base/error.h"
#include "host/cli/commands.h"
#include "host/cli/commands/lab_options.h"
#include "host/cli/output.h"
#include "host/lab/lab.h"

static json_t *boots(const energy_profile *profile, buffer *text) {
    return paper_boots(profile, (lab_progress){.tell = show_lab_progress}, text);
}

static bool run_paper(const cli_args *args) {
    static const struct {
        const char *name;
        json_t *(*run)(const energy_profile *profile, buffer *text);
    } parts[] = {{"a", paper_accounting}, {"b", paper_signatures}, {"c", boots}};
    const char *only = cli_value(args, "part");
    energy_profile profile;
    if (!profile_load(cli_value(args, "profile"), &profile)) {
        return false;
    }
    const char *last = NULL;
    for (size_t i = 0; i < sizeof parts / sizeof parts[0]; i++) {
        if (only != NULL && strcasecmp(only, parts[i].name) != 0) {
            continue;
        }
        AUTO_BUFFER text = {0};
        json_t *figures = parts[i].run(&profile, &text);
        if (figures == NULL) {
            return false;
        }
        output_text("%s", (const char *)text.data);
        last = parts[i].name;
        json_t *object = json_pack("{ss}", "part", last);
        json_object_update_new(object, figures);
        output_json(object);
    }
    if (last == NULL) {
        return FAIL(ERROR_INPUT, "--part: '%s' is not a, b or c", only);
    }
    if (last != parts[0].name) {
        output_text(LAB_DISCLAIMER, profile.name);
    }
    return true;
}

const cli_command paper_command = {
    .name = "paper",
    .operands = "",
    .summary = "Repeat the AdaptivePQC-Boot paper's experiment",
    .details = "Part a puts the paper's energies through our policy engine, as a check of the\n"
               "accounting. Part b measures our signature checks with 12 fresh keys. Part c boots\n"
               "a 256 KiB image through the paper's battery drain.",
    .options =
        (const cli_option[]){
            {.name = "part", .values = "a|b|c", .help = "run only this part"},
            PROFILE_OPTION,
            {0},
        },
    .run = run_paper,
    .needs_scratch = true,
};
