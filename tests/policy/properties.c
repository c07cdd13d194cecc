/* The policy's promises, over seeded random policies, costs and histories. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "lib/policy/policy.h"

enum {
    POLICIES = 1500,
    BOOTS = 120,
};

static unsigned short seed[3];

static int reseed(void **state) {
    (void)state;
    memcpy(seed, "pqboot", sizeof seed);
    return 0;
}

static uint32_t below(uint32_t limit) {
    return (uint32_t)nrand48(seed) % limit;
}

/* Each mode gets a starting level (101 for never), no higher than at the threat level below. */
static void random_tables(pqb_policy *policy, pqb_wake wake) {
    uint32_t from[PQB_MODE_COUNT + 1] = {0, policy->allow_sealed ? 101 : 0, 101, 101, 101};
    for (unsigned threat = 0; threat < PQB_THREAT_COUNT; threat++) {
        pqb_band *band = policy->tables[threat][wake];
        for (unsigned mode = PQB_MODE_COUNT; mode-- > 0;) {
            const uint32_t drawn = below(3) == 0 ? 101 : below(5) == 0 ? 0 : below(101);
            from[mode] = drawn < from[mode] ? drawn : from[mode];
            if (from[mode] < from[mode + 1]) {
                *band++ = (pqb_band){(uint8_t)from[mode], (uint8_t)mode};
            } else {
                from[mode] = from[mode + 1];
            }
        }
    }
}

typedef struct {
    pqb_policy policy;
    pqb_costs costs; /* in no order */
    pqb_counters counters;
} device;

static device random_device(void) {
    device self = {.policy = {.watchdog_seconds = 60}};
    pqb_policy *policy = &self.policy;
    policy->allow_sealed = below(4) != 0;
    random_tables(policy, PQB_WAKE_COLD);
    random_tables(policy, PQB_WAKE_WARM);
    policy->hysteresis = (uint8_t)below(12);
    policy->audit_interval = below(8);
    policy->audit_mode = (uint8_t)(1 + below(3));
    policy->audit_battery = (uint8_t)below(101);
    policy->budget_unit = (uint8_t)below(3);
    if (policy->budget_unit != PQB_BUDGET_UNLIMITED) {
        policy->budget_burst = below(400);
        policy->budget_rate = below(policy->budget_burst / 3 + 1);
        policy->budget_start = below(policy->budget_burst + 1);
    }
    for (unsigned mode = 0; mode < PQB_MODE_COUNT; mode++) {
        self.costs.mode[mode] = below(150000);
    }
    assert_true(pqb_policy_valid(policy));
    pqb_policy_begin(policy, PQB_WAKE_COLD, &self.costs, &self.counters);
    return self;
}

static pqb_situation random_situation(void) {
    return (pqb_situation){below(110), (pqb_threat)below(PQB_THREAT_COUNT),
                           below(10) == 0 ? PQB_WAKE_COLD : PQB_WAKE_WARM};
}

static unsigned table_mode(const pqb_band *table, uint32_t battery) {
    unsigned mode = 0;
    for (unsigned i = 0; i < PQB_POLICY_BANDS; i++) {
        mode = table[i].battery <= battery && table[i].mode > mode ? table[i].mode : mode;
    }
    return mode;
}

static pqb_mode decide(device *self, pqb_situation situation) {
    return pqb_policy_decide(&self->policy, &situation, &self->costs, &self->counters).mode;
}

/* The same, with the counters left alone. */
static pqb_mode what_if(device self, pqb_situation situation) {
    return decide(&self, situation);
}

/* Calls `check` in every boot of many histories, after the boot begins and before it decides. */
static void for_each_boot(unsigned policies, void (*check)(const device *, pqb_situation)) {
    for (unsigned i = 0; i < policies; i++) {
        device self = random_device();
        for (unsigned boot = 0; boot < BOOTS; boot++) {
            const pqb_situation situation = random_situation();
            pqb_policy_begin(&self.policy, situation.wake, &self.costs, &self.counters);
            check(&self, situation);
            decide(&self, situation);
        }
    }
}

static void check_floor(const device *self, pqb_situation situation) {
    const pqb_band *table = self->policy.tables[situation.threat][situation.wake];
    const bool is_unlimited = self->policy.budget_unit == PQB_BUDGET_UNLIMITED;
    const pqb_mode mode = what_if(*self, situation);
    assert_in_range(mode, table_mode(table, is_unlimited ? situation.battery : 0), PQB_MODE_PQC);
    assert_true(mode != PQB_MODE_SEALED || self->policy.allow_sealed);
    if (is_unlimited && situation.wake == PQB_WAKE_COLD) {
        assert_int_equal(mode, table_mode(table, situation.battery));
    }
}

static void never_under_the_floor_and_only_the_budget_weakens(void **state) {
    (void)state;
    for_each_boot(POLICIES, check_floor);
}

static void check_monotonic(const device *self, pqb_situation situation) {
    pqb_mode emptier[PQB_THREAT_COUNT] = {PQB_MODE_SEALED};
    for (situation.battery = 0; situation.battery <= 101; situation.battery++) {
        for (unsigned threat = 0; threat < PQB_THREAT_COUNT; threat++) {
            situation.threat = (pqb_threat)threat;
            const pqb_mode mode = what_if(*self, situation);
            assert_true(mode >= emptier[threat] && (threat == 0 || mode >= emptier[threat - 1]));
            emptier[threat] = mode;
        }
    }
}

static void more_battery_or_threat_is_never_weaker(void **state) {
    (void)state;
    for_each_boot(POLICIES / 10, check_monotonic);
}

static void check_absurd(const device *self, pqb_situation situation) {
    static const uint32_t readings[] = {101, PQB_BATTERY_UNKNOWN, 256, 0x80000000, UINT32_MAX};
    device full = *self;
    device absurd = *self;
    situation.battery = 100;
    const pqb_mode mode = decide(&full, situation);
    situation.battery = readings[below(sizeof readings / sizeof readings[0])];
    assert_int_equal(decide(&absurd, situation), mode);
    assert_memory_equal(&absurd.counters, &full.counters, sizeof full.counters);
}

static void an_absurd_battery_counts_as_full(void **state) {
    (void)state;
    for_each_boot(POLICIES / 10, check_absurd);
}

/* Without this, any spending could be passed off as overdraft. */
static void check_overdraft(const device *self, pqb_situation situation) {
    device after = *self;
    const pqb_mode mode = decide(&after, situation);
    if (after.counters.overdraft != self->counters.overdraft) {
        assert_int_equal(mode,
                         table_mode(self->policy.tables[situation.threat][situation.wake], 0));
        for (unsigned other = mode; other < PQB_MODE_COUNT; other++) {
            assert_true(self->costs.mode[other] > self->counters.tokens);
        }
        assert_int_equal(after.counters.overdraft - self->counters.overdraft,
                         self->costs.mode[mode] - self->counters.tokens);
    }
}

static void only_a_floor_overdraws(void **state) {
    (void)state;
    for_each_boot(POLICIES, check_overdraft);
}

/* What some wakes into a wake program spent beyond their allowances and the overdraft, as the next
 * full boot accounts for them. Sealing their ticket costs one more. */
static int64_t use_ticket(device *self, int64_t unit) {
    const uint32_t wakes = below(4) == 0 ? below(600) : below(8);
    const uint64_t each = below(below(2) == 0 ? 5000 : 150000);
    const pqb_counters before = self->counters;
    pqb_policy_pay_ticket(&self->policy, &self->costs, wakes, each, &self->counters);
    assert_int_equal(self->counters.wakes, before.wakes);
    const uint64_t spent = (wakes + 1) * each - (self->counters.overdraft - before.overdraft);
    /* Wakes that their allowance pays for overdraw nothing. */
    assert_true((int64_t)(100 * each) > unit * self->policy.budget_rate - 100 ||
                self->counters.overdraft - before.overdraft <= each);
    return 100 * (int64_t)spent - unit * self->policy.budget_rate * wakes;
}

/* In hundredths of a nanojoule, which keeps percentages exact. */
static void check_energy_bound(device *self) {
    const pqb_policy *policy = &self->policy;
    const int64_t unit = policy->budget_unit == PQB_BUDGET_PERCENT
                             ? (int64_t)self->costs.mode[PQB_MODE_PQC]
                             : 100 * 1000;
    /* Of all the runs of boots that end here, the most that one spent beyond its allowances. */
    int64_t excess = 0;
    for (unsigned boot = 0; boot < BOOTS; boot++) {
        const pqb_situation situation = random_situation();
        if (situation.wake == PQB_WAKE_WARM && below(3) == 0) {
            excess = (excess > 0 ? excess : 0) + use_ticket(self, unit);
            assert_true(excess <= unit * policy->budget_burst);
        }
        pqb_policy_begin(policy, situation.wake, &self->costs, &self->counters);
        const uint64_t overdraft = self->counters.overdraft;
        uint64_t spent = below(20) == 0 ? below(600000) : 0; /* an admission */
        pqb_policy_charge(policy, spent, &self->counters);
        spent += self->costs.mode[decide(self, situation)];
        spent -= self->counters.overdraft - overdraft;
        excess = (excess > 0 ? excess : 0) + 100 * (int64_t)spent - unit * policy->budget_rate -
                 (situation.wake == PQB_WAKE_COLD ? unit * policy->budget_start : 0);
        assert_true(excess <= unit * policy->budget_burst);
    }
}

static void every_run_of_boots_keeps_to_the_budget(void **state) {
    (void)state;
    for (unsigned i = 0; i < POLICIES; i++) {
        device self = random_device();
        if (self.policy.budget_unit != PQB_BUDGET_UNLIMITED) {
            check_energy_bound(&self);
        }
    }
}

/* With no audit and no budget in the way, and whatever hysteresis holds inside that range. */
static void a_ticket_covers_just_the_levels_at_which_a_wake_is_sealed(void **state) {
    (void)state;
    for (unsigned i = 0; i < POLICIES; i++) {
        device self = random_device();
        self.policy.budget_unit = PQB_BUDGET_UNLIMITED;
        self.policy.audit_interval = 0;
        const uint32_t limit = pqb_policy_sealed_below(&self.policy);
        self.counters.battery = limit != 0 ? below(limit) : 0;
        for (uint32_t battery = 0; battery <= 100; battery++) {
            const pqb_situation situation = {battery, PQB_THREAT_LOW, PQB_WAKE_WARM};
            assert_int_equal(what_if(self, situation) == PQB_MODE_SEALED, battery < limit);
        }
    }
}

static void noise_at_an_edge_does_not_flap(void **state) {
    (void)state;
    for (unsigned i = 0; i < POLICIES; i++) {
        device self = random_device();
        self.policy.budget_unit = PQB_BUDGET_UNLIMITED;
        self.policy.audit_interval = 0;
        pqb_situation situation = random_situation();
        situation.wake = PQB_WAKE_WARM;
        decide(&self, situation);

        const uint32_t noise = self.policy.hysteresis;
        const uint32_t edge = self.policy.tables[situation.threat][PQB_WAKE_WARM][0].battery;
        const uint32_t lowest = edge > noise ? edge - below(noise + 1) : 0;
        bool rose = false;
        bool fell = false;
        pqb_mode last = PQB_MODE_NONE;
        for (unsigned boot = 0; boot < BOOTS; boot++) {
            situation.battery = lowest + below(noise + 1);
            const pqb_mode mode = decide(&self, situation);
            rose |= boot > 0 && mode > last;
            fell |= boot > 0 && mode < last;
            last = mode;
        }
        assert_false(rose && fell);
    }
}

/* A policy with a few random bytes either fails the guard or still keeps the promises. */
static void whatever_passes_the_guard_is_safe(void **state) {
    (void)state;
    unsigned passed = 0;
    for (unsigned i = 0; i < 10 * POLICIES; i++) {
        device self = random_device();
        for (unsigned changes = 1 + below(2); changes > 0; changes--) {
            ((uint8_t *)&self.policy)[below(sizeof self.policy)] =
                (uint8_t)below(below(2) == 0 ? 5 : 256);
        }
        if (pqb_policy_valid(&self.policy)) {
            const pqb_situation situation = random_situation();
            pqb_policy_begin(&self.policy, situation.wake, &self.costs, &self.counters);
            check_floor(&self, situation);
            check_monotonic(&self, situation);
            passed++;
        }
    }
    assert_in_range(passed, POLICIES, 9 * POLICIES);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(never_under_the_floor_and_only_the_budget_weakens, reseed),
        cmocka_unit_test_setup(more_battery_or_threat_is_never_weaker, reseed),
        cmocka_unit_test_setup(an_absurd_battery_counts_as_full, reseed),
        cmocka_unit_test_setup(only_a_floor_overdraws, reseed),
        cmocka_unit_test_setup(every_run_of_boots_keeps_to_the_budget, reseed),
        cmocka_unit_test_setup(a_ticket_covers_just_the_levels_at_which_a_wake_is_sealed, reseed),
        cmocka_unit_test_setup(noise_at_an_edge_does_not_flap, reseed),
        cmocka_unit_test_setup(whatever_passes_the_guard_is_safe, reseed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
