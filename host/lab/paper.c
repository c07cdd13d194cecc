#include "host/lab/paper.h"

#include <math.h>

#include "host/image/policy/policy_file.h"
#include "host/lab/bench/bench.h"
#include "host/lab/export.h"
#include "host/lab/table.h"
#include "lib/policy/cost.h"

enum {
    KEYS = 12
};

/* What the paper's abstract reports for an ESP32-C6. It has no sealed mode. */
static const double published_ms[PQB_MODE_COUNT] = {0, 6.46, 9.49, 13.23};
static const pqb_costs published_nanojoules = {.mode = {0, 155000, 464000, 774000}};
static const double published_adaptive_mj = 4.02;
static const double published_always_pqc_mj = 9.29;

/* The drain under a shipped policy at the paper's costs. `counts` gains its boots. */
static bool account(const char *name, double *millijoules, unsigned counts[PQB_MODE_COUNT]) {
    pqb_policy policy;
    scenario drain;
    if (!policy_load(name, &policy) || !scenario_load("drain", &drain)) {
        return false;
    }
    pqb_counters counters = {0};
    uint64_t nanojoules = 0;
    for (size_t i = 0; i < drain.count; i++) {
        pqb_policy_begin(&policy, drain.cycles[i].wake, &published_nanojoules, &counters);
        const pqb_mode mode =
            pqb_policy_decide(&policy, &drain.cycles[i], &published_nanojoules, &counters).mode;
        nanojoules += published_nanojoules.mode[mode];
        counts[mode]++;
    }
    *millijoules = (double)nanojoules / 1e6;
    return true;
}

/* To the paper's two decimals, with a tie going to the even digit. */
static double as_published(double millijoules) {
    return rint(round(millijoules * 1000) / 10) / 100;
}

json_t *paper_accounting(const energy_profile *profile, buffer *text) {
    (void)profile;
    double adaptive = 0;
    double always_pqc = 0;
    unsigned counts[PQB_MODE_COUNT] = {0};
    unsigned unused[PQB_MODE_COUNT] = {0};
    if (!account("paper", &adaptive, counts) || !account("strict", &always_pqc, unused)) {
        return NULL;
    }
    AUTO_BUFFER table = {0};
    buffer_printf(&table, "Drain\t>Adaptive\t>Always pqc\t>Saving\n");
    const double rows[2][2] = {{adaptive, always_pqc},
                               {published_adaptive_mj, published_always_pqc_mj}};
    for (size_t i = 0; i < 2; i++) {
        buffer_printf(&table, "%s\t%.2f mJ\t%.2f mJ\t%.1f %%\n",
                      i == 0 ? "Our engine" : "The paper", as_published(rows[i][0]),
                      as_published(rows[i][1]), 100 * (1 - rows[i][0] / rows[i][1]));
    }
    buffer_printf(
        text,
        "(a) The paper's own energies through our engine and the 'paper' policy.\n"
        "This is a check of the accounting only: nothing is measured, and the policy's\n"
        "thresholds were chosen to fit. It gives %u pqc, %u hybrid and %u classical boots.\n\n",
        counts[PQB_MODE_PQC], counts[PQB_MODE_HYBRID], counts[PQB_MODE_CLASSICAL]);
    table_text(&table, text);
    buffer_printf(text, "  Before rounding, our sums are %.3f and %.3f mJ.\n\n", adaptive,
                  always_pqc);
    return json_pack("{sf sf sf s{si si si}}", "energy_mj", adaptive, "always_pqc_mj", always_pqc,
                     "saving", 1 - adaptive / always_pqc, "modes", "classical",
                     counts[PQB_MODE_CLASSICAL], "hybrid", counts[PQB_MODE_HYBRID], "pqc",
                     counts[PQB_MODE_PQC]);
}

/* One mode's signature checks, over the keys. */
typedef struct {
    double instructions; /* the mean */
    double deviation;    /* the sample's standard deviation */
    double ms;
    double ms_deviation;
    double millijoules;
} check_cost;

/* `results` are those of Ed25519, ML-DSA-44 and ML-DSA-87. */
static check_cost cost_of_checks(const energy_profile *profile, const bench_result results[3],
                                 pqb_mode mode, bool prepared) {
    const bool is_used[3] = {mode != PQB_MODE_PQC, mode == PQB_MODE_HYBRID, mode == PQB_MODE_PQC};
    const uint32_t key_bytes[3] = {pqb_cost_ed25519_bytes(prepared),
                                   pqb_cost_mldsa_bytes(PQB_MLDSA_44, prepared),
                                   pqb_cost_mldsa_bytes(PQB_MLDSA_87, prepared)};
    double samples[KEYS] = {0};
    pqb_meter meter = {0};
    check_cost cost = {0};
    for (size_t check = 0; check < 3; check++) {
        for (size_t key = 0; is_used[check] && key < KEYS; key++) {
            samples[key] += results[check].instructions[key];
            cost.instructions += results[check].instructions[key] / (double)KEYS;
        }
        meter.flash_read += is_used[check] ? key_bytes[check] : 0;
        meter.instructions[check == 0 ? PQB_WORK_ED25519 : PQB_WORK_MLDSA] +=
            is_used[check] ? results[check].mean : 0;
    }
    for (size_t key = 0; key < KEYS; key++) {
        cost.deviation += pow(samples[key] - cost.instructions, 2) / (KEYS - 1);
    }
    cost.deviation = sqrt(cost.deviation);
    const energy_estimate estimate = profile_estimate(profile, (uint64_t)cost.instructions, &meter);
    cost.ms = estimate.seconds * 1e3;
    cost.ms_deviation = cost.deviation * profile->cycles.ed25519 / profile->clock * 1e3;
    cost.millijoules = estimate.millijoules;
    return cost;
}

/* Appends "a < b < c", and whether that is the paper's order. */
static void describe_order(const char *measure, const double values[PQB_MODE_COUNT], buffer *text) {
    pqb_mode order[3] = {PQB_MODE_CLASSICAL, PQB_MODE_HYBRID, PQB_MODE_PQC};
    for (size_t step = 0; step < 3; step++) {
        pqb_mode *pair = &order[step % 2];
        if (values[pair[0]] > values[pair[1]]) {
            const pqb_mode larger = pair[0];
            pair[0] = pair[1];
            pair[1] = larger;
        }
    }
    const bool agrees = order[0] == PQB_MODE_CLASSICAL && order[1] == PQB_MODE_HYBRID;
    buffer_printf(text, "  In %s, %s < %s < %s, which %s the paper's order.\n", measure,
                  mode_name(order[0]), mode_name(order[1]), mode_name(order[2]),
                  agrees ? "is" : "is not");
}

static json_t *report_checks(const energy_profile *profile, const bench_result results[3],
                             bool prepared, buffer *text) {
    AUTO_BUFFER table = {0};
    double instructions[PQB_MODE_COUNT] = {0};
    double ms[PQB_MODE_COUNT] = {0};
    json_t *object = json_object();
    buffer_printf(
        &table,
        "%s keys\t>Instructions\t>SD\t>Est. ms\t>SD\t>Paper ms\t>Ratio\t>Est. mJ\t>Paper mJ\n",
        prepared ? "Prepared" : "Streamed");
    for (pqb_mode mode = PQB_MODE_CLASSICAL; mode < PQB_MODE_COUNT; mode++) {
        const check_cost cost = cost_of_checks(profile, results, mode, prepared);
        const double paper_mj = (double)published_nanojoules.mode[mode] / 1e6;
        instructions[mode] = cost.instructions;
        ms[mode] = cost.ms;
        buffer_printf(&table, "%s\t%s\t%s\t%.2f\t%.3f\t%.2f\t%.2f\t%.3f\t%.3f\n", mode_name(mode),
                      figure_count((uint64_t)round(cost.instructions)).text,
                      figure_count((uint64_t)round(cost.deviation)).text, cost.ms,
                      cost.ms_deviation, published_ms[mode], cost.ms / published_ms[mode],
                      cost.millijoules, paper_mj);
        json_object_set_new(object, mode_name(mode),
                            json_pack("{sf sf sf sf sf sf sf}", "instructions", cost.instructions,
                                      "instructions_sd", cost.deviation, "time_ms", cost.ms,
                                      "time_ms_sd", cost.ms_deviation, "energy_mj",
                                      cost.millijoules, "paper_ms", published_ms[mode], "paper_mj",
                                      paper_mj));
    }
    table_text(&table, text);
    describe_order("instructions", instructions, text);
    describe_order("estimated time", ms, text);
    buffer_printf(text, "\n");
    return object;
}

json_t *paper_signatures(const energy_profile *profile, buffer *text) {
    static const char *const names[] = {"ed25519-verify",          "mldsa44-verify",
                                        "mldsa87-verify",          "ed25519-verify-streamed",
                                        "mldsa44-verify-streamed", "mldsa87-verify-streamed"};
    bench_result results[6];
    if (!bench_run(names, 6, (bench_options){.count = KEYS, .fresh = true}, results)) {
        return NULL;
    }
    buffer_printf(
        text,
        "(b) Our signature checks alone: the mean and standard deviation of %d fresh keys.\n"
        "classical is Ed25519, hybrid adds ML-DSA-44, and pqc is ML-DSA-87. Estimates\n"
        "include reading the key from flash. Ratio is our time over the paper's.\n\n",
        KEYS);
    json_t *prepared = report_checks(profile, results, true, text);
    return json_pack("{si so so}", "keys", KEYS, "prepared", prepared, "streamed",
                     report_checks(profile, results + 3, false, text));
}

static evaluation *drain_under(const char *name, const energy_profile *profile) {
    pqb_policy policy;
    return policy_load(name, &policy) ? evaluation_new("drain", &policy, profile->name,
                                                       (lab_firmware){.size = LAB_IMAGE_SIZE})
                                      : NULL;
}

json_t *paper_boots(const energy_profile *profile, lab_progress progress, buffer *text) {
    AUTO_LAB site = {.progress = progress};
    AUTO_EVALUATION paper = drain_under("paper", profile);
    AUTO_EVALUATION ours = drain_under("default", profile);
    if (paper == NULL || ours == NULL || !lab_open(&site, profile, paper->firmware) ||
        !evaluation_run_always_pqc(paper, &site) || !evaluation_run_policy(paper, &site) ||
        !evaluation_run_policy(ours, &site)) {
        return NULL;
    }
    ours->always_pqc = paper->always_pqc;
    buffer_printf(text, "(c) Whole boots of a %s image through the same drain.\n\n",
                  figure_bytes(LAB_IMAGE_SIZE).text);
    const evaluation *const both[] = {paper, ours};
    for (size_t i = 0; i < 2; i++) {
        AUTO_BUFFER table = {0};
        export_totals_table(both[i], &table);
        table_text(&table, text);
    }
    const evaluation_summary sum = evaluation_summarise(paper);
    buffer_printf(
        text,
        "Always pqc costs %.0f times the paper's figure, since a boot also hashes the image.\n"
        "The paper's three modes save %.1f %% here, against its %.1f %%. With sealed, the\n"
        "default policy saves %.1f %%. Admission costs %.0f mJ, once.\n\n",
        sum.always_pqc.energy / published_always_pqc_mj, 100 * sum.saving,
        100 * (1 - published_adaptive_mj / published_always_pqc_mj),
        100 * evaluation_summarise(ours).saving, sum.admission);
    return json_pack("{so so}", "paper", export_json(paper), "default", export_json(ours));
}
