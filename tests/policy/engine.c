/* The shipped policies, and worked examples of each part of the engine. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "host/image/policy/policy_file.h"

/* In the proportions of a 256 KiB image. One percent of a pqc boot is 240. */
static const pqb_costs usual_costs = {.mode = {2300, 15300, 15700, 24000}};

static pqb_policy policy;
static pqb_costs costs;
static pqb_counters counters;

static void use(const char *name) {
    assert_true(policy_load(name, &policy));
    costs = usual_costs;
    counters = (pqb_counters){0};
}

static pqb_decision boot(pqb_wake wake, uint32_t battery, pqb_threat threat) {
    pqb_policy_begin(&policy, wake, &costs, &counters);
    return pqb_policy_decide(&policy, &(pqb_situation){battery, threat, wake}, &costs, &counters);
}

static pqb_decision cold(uint32_t battery, pqb_threat threat) {
    return boot(PQB_WAKE_COLD, battery, threat);
}

static pqb_decision warm(uint32_t battery, pqb_threat threat) {
    return boot(PQB_WAKE_WARM, battery, threat);
}

#define EXPECT(decision, wanted_mode, wanted_why)                                                  \
    do {                                                                                           \
        const pqb_decision made = (decision);                                                      \
        assert_int_equal(made.mode, PQB_MODE_##wanted_mode);                                       \
        assert_int_equal(made.why, PQB_WHY_##wanted_why);                                          \
    } while (0)

static void paper_follows_the_published_drain(void **state) {
    (void)state;
    use("paper");
    char modes[13] = "";
    for (uint32_t i = 0; i < 12; i++) {
        modes[i] = "schp"[(i == 0 ? cold : warm)(100 - 8 * i, PQB_THREAT_LOW).mode];
    }
    assert_string_equal(modes, "pphhhccccccc");
    assert_int_equal(counters.overdraft, 0);
}

static void hysteresis_holds_a_falling_battery_on_warm_wakes_only(void **state) {
    (void)state;
    use("paper");
    policy.hysteresis = 3;
    EXPECT(cold(90, PQB_THREAT_LOW), PQC, BATTERY);
    EXPECT(warm(87, PQB_THREAT_LOW), PQC, HYSTERESIS);
    EXPECT(warm(86, PQB_THREAT_LOW), HYBRID, BATTERY);
    EXPECT(warm(89, PQB_THREAT_LOW), HYBRID, BATTERY);
    EXPECT(warm(90, PQB_THREAT_LOW), PQC, BATTERY);
    EXPECT(cold(89, PQB_THREAT_LOW), HYBRID, BATTERY);
    EXPECT(warm(89, PQB_THREAT_ELEVATED), PQC, THREAT);
    counters.battery = 90;
    const pqb_situation stale = {89, PQB_THREAT_LOW, PQB_WAKE_COLD};
    EXPECT(pqb_policy_decide(&policy, &stale, &costs, &counters), HYBRID, BATTERY);
}

static void default_audits_every_32nd_wake(void **state) {
    (void)state;
    use(NULL);
    EXPECT(cold(100, PQB_THREAT_LOW), HYBRID, BATTERY);
    for (unsigned wake = 1; wake <= 100; wake++) {
        if (wake % 32 == 0) {
            EXPECT(warm(30, PQB_THREAT_LOW), PQC, AUDIT);
        } else {
            EXPECT(warm(30, PQB_THREAT_LOW), SEALED, BATTERY);
        }
    }
    assert_int_equal(counters.overdraft, 0);
}

static void an_audit_waits_for_battery_and_budget(void **state) {
    (void)state;
    use("default");
    counters.wakes = UINT32_MAX;
    counters.tokens = 72000;
    EXPECT(warm(29, PQB_THREAT_LOW), SEALED, BATTERY);
    pqb_policy_charge(&policy, counters.tokens, &counters);
    /* Each wake gains 6000 and spends 2300, so the sixth is the first to hold 24000. */
    for (unsigned wake = 1; wake < 6; wake++) {
        EXPECT(warm(100, PQB_THREAT_LOW), SEALED, BATTERY);
    }
    EXPECT(warm(100, PQB_THREAT_LOW), PQC, AUDIT);
    assert_int_equal(counters.wakes, 0);
}

static void a_check_as_strong_as_the_audit_counts_as_one(void **state) {
    (void)state;
    use("default");
    counters.wakes = 30;
    EXPECT(warm(100, PQB_THREAT_HIGH), PQC, OVERDRAFT);
    assert_int_equal(counters.wakes, 0);
}

static void the_budget_lowers_the_mode_down_to_the_floor(void **state) {
    (void)state;
    use("default");
    EXPECT(cold(100, PQB_THREAT_ELEVATED), PQC, THREAT);
    assert_int_equal(counters.tokens, 0);
    EXPECT(warm(100, PQB_THREAT_ELEVATED), HYBRID, OVERDRAFT);
    assert_int_equal(counters.overdraft, 15700 - 6000);
    counters.tokens = 17999;
    EXPECT(warm(100, PQB_THREAT_ELEVATED), HYBRID, BUDGET);
    EXPECT(cold(0, PQB_THREAT_LOW), SEALED, BATTERY);
    assert_int_equal(counters.overdraft, 0);
}

static void a_stronger_mode_that_fits_beats_an_overdraft(void **state) {
    (void)state;
    use("default");
    costs = (pqb_costs){.mode = {9000, 7000, 5000, 24000}};
    EXPECT(warm(100, PQB_THREAT_LOW), HYBRID, BUDGET);
    assert_int_equal(counters.overdraft, 0);
}

static void a_stronger_mode_that_fits_beats_a_weaker_one(void **state) {
    (void)state;
    use("default");
    costs = (pqb_costs){.mode = {150, 1000, 1300, 1100}};
    EXPECT(cold(100, PQB_THREAT_LOW), PQC, BUDGET);
}

static void a_loaders_cost_is_allowed_in_full_beside_the_percentages(void **state) {
    (void)state;
    use("default");
    costs = (pqb_costs){.mode = {1400, 2000, 2200, 4000}, .loader = 1000};
    EXPECT(cold(100, PQB_THREAT_ELEVATED), PQC, THREAT);
    EXPECT(warm(100, PQB_THREAT_LOW), SEALED, BATTERY);
    assert_int_equal(counters.tokens, 1000 + 3000 / 4 - 1400);
}

static void an_admission_empties_the_bucket_then_overdraws(void **state) {
    (void)state;
    use("default");
    pqb_policy_begin(&policy, PQB_WAKE_COLD, &costs, &counters);
    pqb_policy_charge(&policy, 60000, &counters);
    assert_int_equal(counters.tokens, 0);
    assert_int_equal(counters.overdraft, 36000);
    pqb_policy_charge(&policy, UINT64_MAX, &counters);
    assert_int_equal(counters.overdraft, UINT64_MAX);
}

static void the_largest_amounts_do_not_overflow(void **state) {
    (void)state;
    use("default");
    policy.budget_rate = policy.budget_burst = PQB_POLICY_MAX_PERCENT;
    assert_true(pqb_policy_valid(&policy));
    for (uint64_t cost = 1; cost < UINT64_C(1) << 43; cost = cost * 3 + 1) {
        costs.mode[PQB_MODE_PQC] = cost;
        assert_int_equal(pqb_policy_nanojoules(&policy, 999999, &costs), cost * 999999 / 100);
    }
    costs.mode[PQB_MODE_PQC] = counters.tokens = UINT64_MAX;
    pqb_policy_begin(&policy, PQB_WAKE_WARM, &costs, &counters);
    assert_int_equal(counters.tokens, UINT64_C(10000) << 43);
    policy.budget_unit = PQB_BUDGET_MICROJOULES;
    assert_int_equal(pqb_policy_nanojoules(&policy, UINT32_MAX, &costs), UINT64_C(4294967295000));
}

static void an_absurd_threat_counts_as_high(void **state) {
    (void)state;
    use("paper");
    EXPECT(cold(0, (pqb_threat)7), PQC, THREAT);
}

#define EXPECT_INVALID(change)                                                                     \
    do {                                                                                           \
        use("default");                                                                            \
        (change);                                                                                  \
        assert_false(pqb_policy_valid(&policy));                                                   \
    } while (0)

/* These are the flaws that a bundle can hold, though no policy file can spell them. */
static void the_guard_refuses_malformed_bytes(void **state) {
    (void)state;
    pqb_band *table = policy.tables[PQB_THREAT_HIGH][PQB_WAKE_WARM];
    static const pqb_band no_floor[] = {{80, 3}, {60, 3}, {40, 3}, {20, 3}};
    static const pqb_band over_full[] = {{101, 3}, {0, 3}};
    EXPECT_INVALID(memcpy(table, no_floor, sizeof no_floor));
    EXPECT_INVALID(memcpy(table, over_full, sizeof over_full));
    EXPECT_INVALID(table[0].mode = PQB_MODE_COUNT);
    EXPECT_INVALID(table[2].battery = 1);
    EXPECT_INVALID(policy.hysteresis = PQB_POLICY_MAX_HYSTERESIS + 1);
    EXPECT_INVALID(policy.audit_mode = PQB_MODE_COUNT);
    EXPECT_INVALID(policy.audit_battery = 101);
    EXPECT_INVALID(policy.budget_unit = PQB_BUDGET_PERCENT + 1);
    EXPECT_INVALID(policy.budget_unit = PQB_BUDGET_UNLIMITED);
    EXPECT_INVALID(policy.budget_burst = PQB_POLICY_MAX_PERCENT + 1);
    EXPECT_INVALID(policy.install_battery = 101);
    EXPECT_INVALID(policy.checkin_battery = 101);
    EXPECT_INVALID(policy.allow_sealed = 2);
    EXPECT_INVALID(policy.reserved = 1);
    EXPECT_INVALID(policy.watchdog_seconds = 0);
    EXPECT_INVALID(policy.watchdog_seconds = PQB_POLICY_MAX_WATCHDOG + 1);
    EXPECT_INVALID(memset(policy.name, 'x', sizeof policy.name));
    EXPECT_INVALID(policy.name[0] = '\033');
    EXPECT_INVALID(policy.name[12] = 'x');
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paper_follows_the_published_drain),
        cmocka_unit_test(hysteresis_holds_a_falling_battery_on_warm_wakes_only),
        cmocka_unit_test(default_audits_every_32nd_wake),
        cmocka_unit_test(an_audit_waits_for_battery_and_budget),
        cmocka_unit_test(a_check_as_strong_as_the_audit_counts_as_one),
        cmocka_unit_test(the_budget_lowers_the_mode_down_to_the_floor),
        cmocka_unit_test(a_stronger_mode_that_fits_beats_an_overdraft),
        cmocka_unit_test(a_stronger_mode_that_fits_beats_a_weaker_one),
        cmocka_unit_test(a_loaders_cost_is_allowed_in_full_beside_the_percentages),
        cmocka_unit_test(an_admission_empties_the_bucket_then_overdraws),
        cmocka_unit_test(the_largest_amounts_do_not_overflow),
        cmocka_unit_test(an_absurd_threat_counts_as_high),
        cmocka_unit_test(the_guard_refuses_malformed_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
