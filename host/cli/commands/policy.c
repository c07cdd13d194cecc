/* pqboot policy check, explain and show. */
#include <strings.h>

#include "host/base/decode.h"
#include "host/base/error.h"
#include "host/base/ini_file.h"
#include "host/base/names.h"
#include "host/cli/commands.h"
#include "host/cli/commands/lab_options.h"
#include "host/cli/output.h"
#include "host/image/policy/policy_describe.h"
#include "host/image/policy/policy_file.h"
#include "host/provision/energy/profile.h"
#include "lib/policy/cost.h"

#define POLICY_OPTION                                                                              \
    { .name = "policy", .values = "NAME|FILE", .help = "another way to name the policy" }

static bool load_named(const cli_args *args, bool (*load)(const char *, pqb_policy *),
                       pqb_policy *policy) {
    const char *option = cli_value(args, "policy");
    if (option != NULL && args->operand_count > 0) {
        return FAIL(ERROR_INPUT, "name the policy once: as '%s' or with --policy",
                    args->operands[0]);
    }
    return load(args->operand_count > 0 ? args->operands[0] : option, policy);
}

static bool run_check(const cli_args *args) {
    pqb_policy policy;
    if (!load_named(args, policy_load_for_devices, &policy)) {
        return false;
    }
    if (policy.audit_interval != 0 && policy.audit_mode == PQB_MODE_PQC &&
        policy.budget_unit == PQB_BUDGET_PERCENT && policy.budget_burst < 100) {
        output_warning("a burst under 100 %% never pays for a pqc audit");
    }
    AUTO_BUFFER text = {0};
    policy_describe(&policy, &text);
    output_text("The policy '%s' is consistent.\n\n%s", policy_name(&policy).text,
                (const char *)text.data);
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

/* One boot, as the device would see it when it decides. */
typedef struct {
    pqb_policy policy;
    pqb_situation situation;
    pqb_workload workload;
    pqb_costs costs;
    pqb_counters counters;
} what_if;

static bool read_battery(const cli_args *args, const char *option, uint32_t *battery) {
    static const number_kind kind = {"a percentage from 0 to 100, or 'unknown'", 0, 100, false,
                                     number_percent};
    const char *text = cli_value(args, option);
    if (text == NULL) {
        return true;
    }
    AUTO_TEXT where = text_format("--%s", option);
    double value = 100;
    const bool done = strcasecmp(text, "unknown") == 0 || number_read(where, text, &kind, &value);
    *battery = (uint32_t)value;
    return done;
}

static bool read_situation(const cli_args *args, pqb_situation *situation) {
    const bool is_warm =
        cli_flag(args, "warm") || cli_flag(args, "wakes") || cli_flag(args, "last-battery");
    *situation = (pqb_situation){100, PQB_THREAT_LOW, is_warm ? PQB_WAKE_WARM : PQB_WAKE_COLD};
    const char *threat = cli_value(args, "threat");
    if (threat != NULL && !threat_parse(threat, &situation->threat)) {
        return FAIL(ERROR_INPUT, "--threat: '%s' is not low, elevated or high", threat);
    }
    return read_battery(args, "battery", &situation->battery);
}

static bool read_costs(const cli_args *args, what_if *boot) {
    energy_profile profile;
    boot->workload =
        (pqb_workload){256 * 1024, PQB_MLDSA_44, true, boot->situation.wake == PQB_WAKE_WARM, NULL};
    if (!cli_number(args, "image-size", 1, 32 * 1024 * 1024, &boot->workload.prefix_size) ||
        !profile_load(cli_value(args, "profile"), &profile)) {
        return false;
    }
    const pqb_energy_rates rates = profile_rates(&profile);
    pqb_cost_all(&boot->workload, &rates, &boot->costs);
    return true;
}

static bool read_bucket(const char *text, what_if *boot) {
    const pqb_policy *policy = &boot->policy;
    pqb_policy as_typed = *policy;
    pqb_budget_unit unit;
    uint32_t amount;
    if (!policy_read_amount("--bucket", text, &unit, &amount)) {
        return false;
    }
    as_typed.budget_unit = (uint8_t)unit;
    boot->counters.tokens = pqb_policy_nanojoules(&as_typed, amount, &boot->costs);
    return policy->budget_unit == PQB_BUDGET_UNLIMITED ||
           boot->counters.tokens <=
               pqb_policy_nanojoules(policy, policy->budget_burst, &boot->costs) ||
           FAIL(ERROR_INPUT, "--bucket: '%s' is more than the policy's burst", text);
}

static bool read_counters(const cli_args *args, what_if *boot) {
    /* A warm boot trims this to a full bucket, and a cold one replaces it. */
    boot->counters = (pqb_counters){.tokens = UINT64_MAX};
    pqb_policy_begin(&boot->policy, boot->situation.wake, &boot->costs, &boot->counters);
    const char *bucket = cli_value(args, "bucket");
    return cli_number(args, "wakes", 0, UINT32_MAX, &boot->counters.wakes) &&
           read_battery(args, "last-battery", &boot->counters.battery) &&
           (bucket == NULL || read_bucket(bucket, boot));
}

static double millijoules(uint64_t nanojoules) {
    return (double)nanojoules / 1e6;
}

static json_t *budget_figure(const what_if *boot, uint64_t nanojoules) {
    return boot->policy.budget_unit != PQB_BUDGET_UNLIMITED ? json_real(millijoules(nanojoules))
                                                            : json_null();
}

static void print_answer(const what_if *boot) {
    const pqb_situation *situation = &boot->situation;
    pqb_counters after = boot->counters;
    const pqb_decision choice = pqb_policy_decide(&boot->policy, situation, &boot->costs, &after);
    const pqb_band *table = boot->policy.tables[situation->threat][situation->wake];
    const char *wanted = mode_name(pqb_policy_band(table, situation->battery)->mode);
    const char *floor = mode_name(pqb_policy_band(table, 0)->mode);
    const char *wake = policy_wake_name(situation->wake);
    const uint32_t instructions = pqb_cost_predict(&boot->workload, choice.mode).instructions;
    const double energy = millijoules(boot->costs.mode[choice.mode]);

    output_text("Policy '%s', %s boot, battery %u %%, threat %s, image of %u bytes\n\n",
                policy_name(&boot->policy).text, wake, situation->battery,
                threat_name(situation->threat), boot->workload.prefix_size);
    output_text("Mode    %s\nReason  %s: %s\nTable   %s, with a floor of %s\n",
                mode_name(choice.mode), why_name(choice.why), why_explanation(choice.why), wanted,
                floor);
    output_text("Cost    %u instructions (predicted), %.3f mJ (estimated)\n", instructions, energy);
    if (boot->policy.budget_unit == PQB_BUDGET_UNLIMITED) {
        output_text("Bucket  unlimited\n");
    } else {
        output_text("Bucket  %.3f mJ before, %.3f mJ after, %.3f mJ of overdraft\n",
                    millijoules(boot->counters.tokens), millijoules(after.tokens),
                    millijoules(after.overdraft));
    }
    output_json(json_pack(
        "{ss ss si ss si ss ss ss ss sI sf so so so}", "policy", policy_name(&boot->policy).text,
        "wake", wake, "battery", (int)situation->battery, "threat", threat_name(situation->threat),
        "image_size", (int)boot->workload.prefix_size, "mode", mode_name(choice.mode), "reason",
        why_name(choice.why), "table_mode", wanted, "floor", floor, "instructions",
        (json_int_t)instructions, "energy_mj", energy, "bucket_before_mj",
        budget_figure(boot, boot->counters.tokens), "bucket_after_mj",
        budget_figure(boot, after.tokens), "overdraft_mj", budget_figure(boot, after.overdraft)));
}

static bool run_explain(const cli_args *args) {
    what_if boot;
    if (!load_named(args, policy_load, &boot.policy) || !read_situation(args, &boot.situation) ||
        !read_costs(args, &boot) || !read_counters(args, &boot)) {
        return false;
    }
    print_answer(&boot);
    return true;
}

const cli_command policy_explain_command = {
    .name = "policy explain",
    .operands = "[NAME|FILE]",
    .summary = "Say which mode a policy chooses for one boot, and why",
    .details = "It runs the bootloader's own policy code, on predicted costs. --wakes and\n"
               "--last-battery imply --warm. Without --bucket, a cold boot has the policy's start\n"
               "and a warm one has a full bucket.",
    .options =
        (const cli_option[]){
            POLICY_OPTION,
            {.name = "battery",
             .values = "PCT",
             .help = "the battery level, or 'unknown' (default 100)"},
            {.name = "threat", .values = "LEVEL", .help = "low (default), elevated or high"},
            {.name = "warm", .help = "a wake from sleep rather than a cold boot"},
            {.name = "image-size",
             .values = "BYTES",
             .help = "the size of the image (default 256K)"},
            {.name = "wakes",
             .values = "N",
             .help = "wakes since the last audit, counting this one"},
            {.name = "last-battery",
             .values = "PCT",
             .help = "the level that the battery has fallen from"},
            {.name = "bucket",
             .values = "AMOUNT",
             .help = "what the bucket holds, such as 80% or 12mJ"},
            PROFILE_OPTION,
            {0},
        },
    .run = run_explain,
};

static bool run_show(const cli_args *args) {
    const char *name = args->operand_count > 0 ? args->operands[0] : "default";
    AUTO_TEXT path = policy_shipped_path(name);
    AUTO_BUFFER text = {0};
    if (path == NULL) {
        return FAIL(ERROR_INPUT, "%s: not a shipped policy (" POLICY_SHIPPED ")", name);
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
