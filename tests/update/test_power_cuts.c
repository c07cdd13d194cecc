/* Cuts the power before and inside each flash operation of each story, on each geometry; then again
 * at a sample of the operations of the recovery, and of the recovery from that. After every cut the
 * device must end as it does without one, or as it does after a clean revert. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "pqboot/try.h"
#include "tests/update/stories.h"

enum {
    LEAST_CUTS = SIM_EXHAUSTIVE ? 100000 : 1000,
    STRIDE = SIM_EXHAUSTIVE ? 1 : 47, /* between first cuts */
    TEARS = SIM_EXHAUSTIVE ? 2 : 1,   /* of each operation, each in another way */
    CHAIN_LENGTH = 3,                 /* the most cuts in a row */
    EARLY = 12,                       /* the operations in which a recovery settles the journal */
};

typedef struct {
    uint8_t image[32];
    uint32_t counter;
    uint32_t epoch;
    uint32_t monotonic;
    uint32_t threat;
} outcome;

/* What has happened so far, which decides the outcomes that are right. */
typedef struct {
    bool may_keep;  /* the application began to confirm */
    bool must_keep; /* and finished */
    bool may_lose;  /* a cut stopped the application, or came as its trial began */
} history;

static struct {
    const story *story;
    story_files files;
    bool confirms;
    history history;
    outcome kept;     /* with no cut, if the application confirms */
    outcome reverted; /* and if it does not */
    uint32_t counter; /* at the start */
    uint32_t monotonic;
    uint64_t random;
    char where[128];
} run;

static void require(bool condition, const char *complaint) {
    if (!condition) {
        fail_msg("%s: %s (last failure 0x%04X)", run.where, complaint, STATUS.last_failure);
    }
}

static pqb_err boot(pqb_cause cause) {
    const pqb_err result = sim_boot(cause);
    if (result == SIM_POWER_CUT) {
        run.history.may_lose |= SIM_STATE->phase == PQB_PHASE_TRIAL;
        return result;
    }
    require(result == PQB_OK, "it is bricked");
    require(sim_holds(run.files.after) || (!STATUS.trial && sim_holds(run.files.before)),
            "it started an image that was not admitted");
    require(sim_rest_is_erased(sim_holds(run.files.after) ? run.files.after : run.files.before),
            "an earlier image's code is left");
    require(STATUS.counter >= run.counter, "the counter fell");
    require(STATUS.counter == run.counter || (run.history.may_keep && !STATUS.trial),
            "the counter rose without a confirmation");
    require(!STATUS.trial || sim.device.monotonic == run.monotonic, "a trial retired a bundle");
    return PQB_OK;
}

static pqb_err application(pqb_err result) {
    run.history.may_lose |= result == SIM_POWER_CUT;
    require(result == PQB_OK || result == SIM_POWER_CUT, "the application's call failed");
    return result;
}

static pqb_err end_trial(void) {
    if (!STATUS.trial) {
        return PQB_OK;
    }
    if (run.confirms) {
        run.history.may_keep = true;
        PQB_TRY(application(sim_confirm()));
        run.history.must_keep = true;
    }
    PQB_TRY(boot(run.confirms ? PQB_CAUSE_SOFTWARE : PQB_CAUSE_WATCHDOG));
    require(!STATUS.trial, "the trial did not end");
    return PQB_OK;
}

static pqb_err tell_story(void) {
    if (run.files.staged.size != 0) {
        PQB_TRY(application(sim_stage_in(run.story->sector, run.files.staged)));
    }
    if (!run.story->in_trial) {
        PQB_TRY(boot(run.story->cause));
    }
    return end_trial();
}

static pqb_err recover(void) {
    PQB_TRY(boot(PQB_CAUSE_POWER_ON));
    return end_trial();
}

static outcome outcome_now(void) {
    outcome now = {{0}, STATUS.counter, STATUS.epoch, sim.device.monotonic, STATUS.stored_threat};
    memcpy(now.image, STATUS.image_digest, sizeof now.image);
    return now;
}

static bool is_now(const outcome *wanted) {
    const outcome now = outcome_now();
    return memcmp(&now, wanted, sizeof now) == 0;
}

/* Recovers with no further cut, and gives the number of operations that took. */
static uint32_t recover_and_judge(void) {
    const uint32_t before = sim.operations;
    recover();
    const uint32_t operations = sim.operations - before;
    /* Weak cells may read otherwise now. A half-written request may even appear. */
    recover();
    const history *past = &run.history;
    const bool must_keep = past->must_keep || (run.confirms && !past->may_lose);
    require(!must_keep || is_now(&run.kept), "the update was lost");
    require((past->may_keep && is_now(&run.kept)) || is_now(&run.reverted),
            "it ended neither confirmed nor cleanly reverted");
    return operations;
}

typedef struct {
    sim_device device;
    pqb_status status;
    history history;
} moment;

static void save(moment *to) {
    sim_save(&to->device);
    to->status = STATUS;
    to->history = run.history;
}

static void restore(const moment *from) {
    sim_restore(&from->device);
    STATUS = from->status;
    run.history = from->history;
    sim.device.flash.random = nor_random(&run.random);
}

/* Judges the cut that was just made, then cuts the recovery from it, and so on. Counts them all. */
static uint32_t follow_cut(void) {
    static moment after_cut;
    for (uint32_t cuts = 1;; cuts++) {
        save(&after_cut);
        const uint32_t operations = recover_and_judge();
        if (cuts == CHAIN_LENGTH || operations == 0) {
            return cuts;
        }
        restore(&after_cut);
        const uint32_t draw = nor_random(&run.random);
        const uint32_t span_of_cut = draw & 1 && operations > EARLY ? EARLY : operations;
        sim_cut_power(1 + (draw >> 8) % span_of_cut, (draw & 6) != 0);
        if (recover() != SIM_POWER_CUT) {
            sim.cut_at = 0; /* weak cells made this recovery shorter */
            return cuts;
        }
    }
}

/* Runs the story with no cut, and gives the number of operations in it. */
static uint32_t rehearse(const moment *beginning, bool confirms, outcome *result) {
    restore(beginning);
    run.confirms = confirms;
    const uint32_t before = sim.operations;
    assert_int_equal(tell_story(), PQB_OK);
    *result = outcome_now();
    assert_true(sim_holds(confirms ? run.files.after : run.files.before));
    return sim.operations - before;
}

static uint32_t stored_counter(void) {
    pqb_meter meter = {0};
    const pqb_storage storage = {&sim.port.flash, &meter};
    pqb_journal journal;
    assert_int_equal(pqb_journal_open(&journal, &storage, sim.device.secret), PQB_OK);
    return journal.state.counter;
}

static uint32_t cut_everywhere(const sim_geometry *geometry) {
    static moment beginning;
    const pqb_journal *journal = &sim.boot.store.journal;
    snprintf(run.where, sizeof run.where, "%s, with no cut", run.story->name);
    run.files = run.story->prepare(geometry);
    run.history = (history){.may_lose = run.story->in_trial};
    run.counter = stored_counter();
    run.monotonic = sim.device.monotonic;
    const uint32_t first_record = journal->newest;
    save(&beginning);
    const uint32_t hanging = rehearse(&beginning, false, &run.reverted);
    const uint32_t confirming = rehearse(&beginning, true, &run.kept);
    assert_true(!run.story->wraps ||
                journal->newest / journal->slots > first_record / journal->slots);

    run.confirms = run.story->confirms;
    const uint32_t points = 2 * (run.confirms ? confirming : hanging);
    uint32_t cuts = 0;
    for (uint32_t point = nor_random(&run.random) % STRIDE; point < points; point += STRIDE) {
        const bool inside = point % 2 != 0;
        snprintf(run.where, sizeof run.where, "%s, units of %u, cut %s operation %u",
                 run.story->name, geometry->write_unit, inside ? "inside" : "before",
                 point / 2 + 1);
        for (unsigned tear = 0; tear < (inside ? TEARS : 1); tear++) {
            restore(&beginning);
            sim_cut_power(point / 2 + 1, inside);
            assert_int_equal(tell_story(), SIM_POWER_CUT);
            cuts += follow_cut();
        }
    }
    return cuts;
}

TEST(no_power_cut_bricks_confirms_a_trial_or_lowers_the_counter) {
    uint32_t total = 0;
    for (run.story = stories; run.story < stories + STORY_COUNT; run.story++) {
        uint32_t cuts = 0;
        for (size_t i = 0; i < SIM_GEOMETRY_COUNT; i++) {
            cuts += cut_everywhere(&sim_geometries[i]);
        }
        print_message("%-20s %7u cuts\n", run.story->name, cuts);
        total += cuts;
    }
    print_message("%-20s %7u cuts\n", "in all", total);
    assert_true(total >= LEAST_CUTS);
}

/* An argument is another seed. */
int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_power_cut_bricks_confirms_a_trial_or_lowers_the_counter),
    };
    run.random = argc > 1 ? strtoull(argv[1], NULL, 10) : 0;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
