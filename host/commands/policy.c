/* pqboot policy check, explain and show. */
#include "host/cli/commands.h"
#include "host/policy/policy_describe.h"
#include "host/policy/policy_file.h"
#include "host/text/decode.h"
#include "host/text/ini_file.h"
#include "host/util/error.h"
#include "host/util/output.h"

#define POLICY_OPTION                                                                              \
    { .name = "policy", .values = "NAME|FILE", .help = "another way to name the policy" }

static bool load_named(const cli_args *args, pqb_policy *policy) {
    const char *option = cli_value(args, "policy");
    if (option != NULL && args->operand_count > 0) {
        return FAIL(STATUS_USAGE, "name the policy once: as '%s' or with --policy",
                    args->operands[0]);
    }
    return policy_load(args->operand_count > 0 ? args->operands[0] : option, policy);
}

static bool run_check(const cli_args *args) {
    pqb_policy policy;
    if (!load_named(args, &policy)) {
        return false;
    }
    AUTO_BUFFER text = {0};
    policy_describe(&policy, &text);
    output_text("The policy '%s' is consistent.\n\n%s", policy.name, (const char *)text.data);
    output_json(policy_json(&policy));
    return true;
}

const cli_command policy_check_command = {
    .name = "policy check",
    .operands = "[NAME|FILE]",
    .summary = "Check a policy and print its decision table",
    .details = "NAME is " POLICY_SHIPPED ". An inconsistent policy is refused with status 2,\n"
               "and the message names the line.",
    .options = (const cli_option[]){POLICY_OPTION, {0}},
    .run = run_check,
};

static bool run_show(const cli_args *args) {
    const char *name = args->operand_count > 0 ? args->operands[0] : "default";
    AUTO_TEXT path = policy_shipped_path(name);
    AUTO_BUFFER text = {0};
    if (path == NULL) {
        return FAIL(STATUS_USAGE, "%s: not a shipped policy (" POLICY_SHIPPED ")", name);
    }
    if (!text_read(path, INI_FILE_MAX_BYTES, &text)) {
        return false;
    }
    output_text("%s", (const char *)text.data);
    output_json(
        json_pack("{so so}", "name", json_text(name), "text", json_text((const char *)text.data)));
    return true;
}

const cli_command policy_show_command = {
    .name = "policy show",
    .operands = "[NAME]",
    .summary = "Print a shipped policy's file, to copy and edit",
    .details = "NAME is " POLICY_SHIPPED ".",
    .options = (const cli_option[]){{0}},
    .run = run_show,
};
