#include "host/image/policy/policy_file.h"
#include "host/lab/projection.h"
#include "host/provision/energy/units.h"
#include "tests/energy/scratch.h"

static const energy_profile profile = {
    .running = 0.1, .transmitting = 0.4, .receiving = 0.2, .sleeping = 1e-4};

/* Each boot takes a second, so sleep costs 10 mJ in an interval of 101 s. */
static projection_costs costs;
static const projection_costs boots_alone = {
    .boot = {{1, 2}, {1, 5}, {1, 6}, {1, 10}},
    .charged = {.mode = {2000000, 5000000, 6000000, 10000000}},
};
static const projection_usage plain = {.capacity = 200000, .interval = 101};

static int reset_costs(void **state) {
    (void)state;
    costs = boots_alone;
    return 0;
}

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

/* 100 wakes a day, from a cell that stays over 85 % for its first year. */
static const projection_usage daily = {.capacity = 4e7, .interval = 864};
enum {
    WAKES = 36500
};

static void add_wake_program(void) {
    costs.wake = (energy_estimate){0.01, 0.1};
    costs.wake_charged = 100000;
}

static void a_ticket_ends_in_a_full_boot_and_audits_count_those(void **state) {
    (void)state;
    add_wake_program();
    const projection result = project("default", daily);
    /* The cold boot is hybrid. Then each 513th wake is full, and each 32nd of those an audit. */
    const int full = (WAKES - 1) / 513;
    const int audits = full / 32;
    assert_near(result.year[DRAIN_WAKE_CHECKS], 0.1 * (WAKES - 1 - full));
    assert_near(result.year[DRAIN_AUDITS], 10.0 * audits);
    assert_near(result.year[DRAIN_BOOTS], 6 + 2.0 * (full - audits));
}

static void no_wake_program_runs_under_a_threat_after_a_power_cut_or_without_sealed(void **state) {
    (void)state;
    add_wake_program();
    projection_usage usage = plain;
    assert_true(project("default", usage).wake_programs > 0);
    assert_int_equal(project("strict", usage).wake_programs, 0);
    assert_int_equal(project("paper", usage).wake_programs, 0);
    usage.threat = PQB_THREAT_ELEVATED;
    assert_int_equal(project("default", usage).wake_programs, 0);
    usage = plain;
    usage.always_cold = true;
    assert_int_equal(project("default", usage).wake_programs, 0);
}

static void add_events(void) {
    costs.events[EVENT_SHORT_CHECKIN] = (projection_event){.radio = {0, 1}};
    costs.events[EVENT_FULL_CHECKIN] = (projection_event){.radio = {0, 50}, .restarts = 2};
    costs.events[EVENT_FIRST_CHECKIN] = (projection_event){.radio = {0, 70}, .restarts = 3};
    costs.events[EVENT_UPDATE] = (projection_event){
        .bootloader = {0, 900}, .client = {0, 400}, .radio = {0, 200}, .restarts = 5};
}

static void a_year_has_its_check_ins_updates_and_their_restarts(void **state) {
    (void)state;
    add_events();
    projection_usage usage = daily;
    usage.checkin_every = 10;
    usage.updates = 12;
    const projection result = project("strict", usage);
    /* Of 3,650 check-ins one is the first and 12 are updates. One in 62.86 of the rest is full. */
    assert_near(result.year[DRAIN_FULL_CHECKINS], 70 + 57 * 50.0);
    assert_near(result.year[DRAIN_SHORT_CHECKINS], 3637 - 57.0);
    assert_near(result.year[DRAIN_RESTARTS], 10.0 * (3 + 57 * 2 + 12 * 5));
    assert_near(result.year[DRAIN_INSTALLS], 12 * 900.0);
    assert_near(result.year[DRAIN_STAGING], 12 * 400.0);
    assert_near(result.year[DRAIN_DOWNLOADS], 12 * 200.0);
    assert_near(projection_year(&result, DRAIN_ROM), 10.0 * WAKES + 2920 + 3580 + 1770 + 18000);
}

static void a_check_in_takes_a_full_boot_after_the_wake_program(void **state) {
    (void)state;
    add_wake_program();
    projection_usage usage = daily;
    usage.checkin_every = 100;
    const projection result = project("default", usage);
    assert_near(result.year[DRAIN_WAKE_CHECKS], 0.1 * (WAKES - 1));
    assert_near(result.year[DRAIN_BOOTS] + result.year[DRAIN_AUDITS], 6 + 2.0 * 353 + 10.0 * 11);
}

static void with_no_retention_every_check_in_is_a_first_one(void **state) {
    (void)state;
    add_events();
    projection_usage usage = plain;
    usage.checkin_every = 1;
    usage.always_cold = true;
    const projection result = project("strict", usage);
    assert_int_equal(result.events[EVENT_SHORT_CHECKIN] + result.events[EVENT_FULL_CHECKIN], 0);
    assert_near(result.drained[DRAIN_RESTARTS], 30.0 * (double)result.events[EVENT_FIRST_CHECKIN]);
}

static void a_life_under_a_year_is_scaled_to_one(void **state) {
    (void)state;
    assert_near(project("strict", plain).year[DRAIN_BOOTS], 10.0 * SECONDS_A_YEAR / 101);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(life_in_one_mode_is_the_capacity_over_boots_and_sleep, reset_costs),
        cmocka_unit_test_setup(the_mode_follows_the_falling_battery, reset_costs),
        cmocka_unit_test_setup(audits_come_every_32nd_wake_until_the_battery_is_low, reset_costs),
        cmocka_unit_test_setup(a_floor_over_the_budget_is_counted_as_overdraft, reset_costs),
        cmocka_unit_test_setup(the_radio_stops_at_the_policys_limit, reset_costs),
        cmocka_unit_test_setup(self_discharge_bounds_the_life, reset_costs),
        cmocka_unit_test_setup(impossible_usage_is_refused, reset_costs),
        cmocka_unit_test_setup(a_ticket_ends_in_a_full_boot_and_audits_count_those, reset_costs),
        cmocka_unit_test_setup(
            no_wake_program_runs_under_a_threat_after_a_power_cut_or_without_sealed, reset_costs),
        cmocka_unit_test_setup(a_year_has_its_check_ins_updates_and_their_restarts, reset_costs),
        cmocka_unit_test_setup(a_check_in_takes_a_full_boot_after_the_wake_program, reset_costs),
        cmocka_unit_test_setup(with_no_retention_every_check_in_is_a_first_one, reset_costs),
        cmocka_unit_test_setup(a_life_under_a_year_is_scaled_to_one, reset_costs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
