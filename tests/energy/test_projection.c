#include "host/image/policy/policy_file.h"
#include "host/lab/projection.h"
#include "host/provision/energy/units.h"
#include "tests/energy/scratch.h"

static const energy_profile profile = {
    .running = 0.1, .transmitting = 0.4, .receiving = 0.2, .sleeping = 1e-4};

/* Each boot takes a second, so sleep costs 10 mJ in an interval of 101 s. */
static const projection_costs costs = {
    .boot = {{1, 2}, {1, 5}, {1, 6}, {1, 10}},
    .charged = {.mode = {2000000, 5000000, 6000000, 10000000}},
};
static const projection_usage plain = {.capacity = 200000, .interval = 101, .checkin_every = 1};

static bool attempt(const char *name, const projection_usage *usage, projection *out) {
    pqb_policy policy;
    error_clear();
    assert_true(policy_load(name, &policy));
    return projection_run(&policy, &profile, &costs, usage, out);
}

static projection project(const char *name, projection_usage usage) {
    projection result;
    assert_true(attempt(name, &usage, &result));
    double total = 0;
    for (size_t i = 0; i < DRAIN_COUNT; i++) {
        total += result.drained[i];
    }
    assert_near(total, usage.capacity);
    return result;
}

static void life_in_one_mode_is_the_capacity_over_boots_and_sleep(void **state) {
    (void)state;
    projection_usage usage = plain;
    usage.horizon = 2500 * 101;
    const projection result = project("strict", usage);
    assert_near(result.life, 10000 * 101.0);
    assert_near(result.drained[DRAIN_SLEEP], 100000.0);
    assert_near(result.left_at_horizon, 0.75);
    usage.horizon = SECONDS_A_YEAR;
    assert_true(project("strict", usage).left_at_horizon == 0);
}

static void the_mode_follows_the_falling_battery(void **state) {
    (void)state;
    const projection result = project("paper", plain);
    assert_in_range(result.modes[PQB_MODE_PQC], 1000, 1001);       /* 10 % at 20 mJ */
    assert_in_range(result.modes[PQB_MODE_HYBRID], 3123, 3126);    /* 25 % at 16 mJ */
    assert_in_range(result.modes[PQB_MODE_CLASSICAL], 8665, 8668); /* 65 % at 15 mJ */
}

static void audits_come_every_32nd_wake_until_the_battery_is_low(void **state) {
    (void)state;
    const projection result = project("default", plain);
    assert_int_equal(result.modes[PQB_MODE_HYBRID], 1);
    assert_in_range(result.modes[PQB_MODE_PQC], 356, 357); /* 70 % at 31 * 12 + 20 mJ */
    assert_true(result.overdraft == 0);
}

static void a_floor_over_the_budget_is_counted_as_overdraft(void **state) {
    (void)state;
    projection_usage usage = plain;
    usage.threat = PQB_THREAT_HIGH;
    const projection result = project("default", usage);
    assert_near(result.overdraft, (double)(result.wakes - 1) * 7.5);
    usage.always_cold = true;
    assert_true(project("default", usage).overdraft == 0);
}

static void the_radio_stops_at_the_policys_limit(void **state) {
    (void)state;
    projection_usage usage = plain;
    usage.transmit = 0.1;
    usage.checkin_every = 2;
    /* It takes half of the first 80 %. */
    assert_in_range(project("strict", usage).drained[DRAIN_RADIO], 79950, 80050);
}

static void self_discharge_bounds_the_life(void **state) {
    (void)state;
    projection_usage usage = plain;
    usage.self_discharge = 0.5;
    usage.capacity = 1e12;
    usage.interval = SECONDS_A_DAY;
    assert_in_range(project("strict", usage).life / SECONDS_A_DAY, 729, 730);
}

static void impossible_usage_is_refused(void **state) {
    (void)state;
    projection result;
    projection_usage usage = plain;
    usage.awake = 100.5;
    assert_refused(attempt("default", &usage, &result), "more than the interval");
    usage = plain;
    usage.capacity = 1e12;
    assert_refused(attempt("default", &usage, &result), "more than the limit of 200000000 wakes");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(life_in_one_mode_is_the_capacity_over_boots_and_sleep),
        cmocka_unit_test(the_mode_follows_the_falling_battery),
        cmocka_unit_test(audits_come_every_32nd_wake_until_the_battery_is_low),
        cmocka_unit_test(a_floor_over_the_budget_is_counted_as_overdraft),
        cmocka_unit_test(the_radio_stops_at_the_policys_limit),
        cmocka_unit_test(self_discharge_bounds_the_life),
        cmocka_unit_test(impossible_usage_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
