/* P7: a thief with the device's secret, flash and RAM opens no check-in that it sent before. */
#include <string.h>

#include "lib/attest/random.h"
#include "lib/crypto/hmac.h"
#include "lib/store/ratchet.h"
#include "tests/attest/fixture.h"

enum {
    SIZE = PQB_DERIVED_SIZE,
    ENC_AT = 1,
    PLAIN_AT = ENC_AT + PQB_CHECKIN_ENC_SIZE,
    CHECKINS = 2,
    STEP_OPERATIONS = 4, /* erase, record, mark, erase */
};

/* A check-in as it was overheard. The thief is also granted a right guess of what was signed. */
typedef struct {
    uint8_t request[PQB_CHECKIN_SIZE];
    pqb_sequence counter;
    uint8_t message[SIZE];
    pqb_randomness random; /* which only the test knows, to spare it an encapsulation a guess */
} recording;

static recording *being_made;

WRAP(pqb_random_draw);

pqb_err __wrap_pqb_random_draw(pqb_job *job, const void *message, uint32_t size) {
    const pqb_err result = __real_pqb_random_draw(job, message, size);
    if (being_made != NULL) {
        being_made->counter = job->draw.counter;
        being_made->random = job->random;
        pqb_sha256(being_made->message, message, size);
    }
    return result;
}

static void check_in(recording *out) {
    being_made = out;
    assert_int_equal(serve(PQB_REQUEST_CHECKIN_SEAL, 0, NONCE), PQB_OK);
    being_made = NULL;
    memcpy(out->request, harness.buffer, sizeof out->request);
}

static bool decrypts(const recording *heard, const pqb_randomness *random) {
    static pqb_hpke_work work;
    const pqb_bundle *bundle = &sim.boot.store.bundle;
    const pqb_source key =
        pqb_source_slice(&bundle->bytes, pqb_bundle_offset(&bundle->head, PQB_BUNDLE_SERVER_KEY),
                         PQB_SERVER_KEY_SIZE);
    recording copy = *heard;
    uint8_t *text = copy.request + PLAIN_AT;
    pqb_hpke_context context;
    return pqb_hpke_setup(&context, copy.request + ENC_AT, &key, PQB_CHECKIN_INFO,
                          sizeof PQB_CHECKIN_INFO - 1, random->encryption, &work) &&
           pqb_aead_decrypt(context.key, context.base_nonce, copy.request, ENC_AT, text,
                            PQB_CHECKIN_PLAIN_SIZE, text + PQB_CHECKIN_PLAIN_SIZE) == PQB_VALID;
}

/* Tries a seed, and those that follow it. */
static bool seed_opens(const recording *heard, const uint8_t first[SIZE]) {
    struct {
        pqb_sequence counter;
        uint8_t seed[SIZE], message[SIZE], entropy[PQB_ENTROPY_SIZE];
    } inputs = {.counter = heard->counter};
    memcpy(inputs.seed, first, SIZE);
    memcpy(inputs.message, heard->message, SIZE);
    for (uint32_t step = 0; step <= heard->counter.index; step++) {
        uint8_t key[SIZE];
        pqb_randomness random;
        pqb_derive(key, sim.device.secret, PQB_USE_RANDOM, &inputs, sizeof inputs);
        assert_true(pqb_hkdf_expand((uint8_t *)&random, sizeof random, key, "", 0));
        if (memcmp(&random, &heard->random, sizeof random) == 0) {
            return decrypts(heard, &random);
        }
        pqb_sha256(key, inputs.seed, SIZE);
        memcpy(inputs.seed, key, SIZE);
    }
    return false;
}

/* Tries every aligned run of bytes, as a seed and as the ratchet's value. */
static bool bytes_open(const recording *heard, const uint8_t *bytes, size_t size) {
    for (size_t at = 0; at + SIZE <= size; at += 4) {
        uint8_t input[SIZE + PQB_ENTROPY_SIZE] = {0};
        uint8_t seed[SIZE];
        if (at > 0 && memcmp(bytes + at, bytes + at - 4, SIZE) == 0) {
            continue;
        }
        memcpy(input, bytes + at, SIZE);
        pqb_derive(seed, sim.device.secret, PQB_USE_RATCHET_SEED, input, sizeof input);
        if (seed_opens(heard, input) || seed_opens(heard, seed)) {
            return true;
        }
    }
    return false;
}

static pqb_region ratchet(void) {
    return pqb_ratchet_region(SIM_LAYOUT);
}

/* The search leaves out the flash that holds no secret. `lingers` covers that. */
static bool thief_opens(const recording *heard, const sim_device *stolen) {
    const pqb_region journal = SIM_LAYOUT->journal;
    return seed_opens(heard, (uint8_t[SIZE]){0}) ||
           bytes_open(heard, stolen->flash.bytes + journal.offset, journal.size) ||
           bytes_open(heard, stolen->retention, sizeof stolen->retention) ||
           bytes_open(heard, harness.work.bytes, sizeof harness.work.bytes);
}

static bool lingers(const void *secret) {
    return memmem(sim.device.flash.bytes, sim.device.flash.size, secret, SIZE) != NULL ||
           memmem(&sim, sizeof sim, secret, SIZE) != NULL ||
           memmem(&harness, sizeof harness, secret, SIZE) != NULL;
}

static pqb_ratchet_state reported(void) {
    const evidence token = expect_trusted(V1);
    return pqb_claims_ratchet(&token.claims);
}

static void start_on(sim_geometry geometry) {
    uint8_t value[PQB_RATCHET_VALUE_SIZE];
    geometry.tables = true;
    geometry.journal_sectors = 5;
    start_with(&geometry, FIRST_BUNDLE, V1);
    restart(PQB_CAUSE_POWER_ON);
    for (size_t i = 0; i < sizeof value; i++) {
        value[i] = (uint8_t)nor_random(&sim.device.flash.random);
    }
    assert_int_equal(pqb_ratchet_begin(&sim.boot.device, value), PQB_OK);
}

static int start_device(__attribute__((unused)) void **state) {
    start_on(sim_usual);
    return 0;
}

/* How many of a power-on's check-ins open to a thief who comes right after each. */
static unsigned opened_after_theft(void) {
    unsigned opened = 0;
    restart(PQB_CAUSE_POWER_ON);
    for (unsigned i = 0; i < CHECKINS; i++) {
        recording heard;
        check_in(&heard);
        opened += thief_opens(&heard, &sim.device);
        assert_false(lingers(heard.random.encryption));
        restart(PQB_CAUSE_WAKE);
    }
    return opened;
}

TEST(a_recording_does_not_open_after_a_theft) {
    uint8_t first[SIZE];
    memcpy(first, sim.device.flash.bytes + ratchet().offset + PQB_RATCHET_VALUE_AT, SIZE);
    assert_true(lingers(first));
    assert_int_equal(opened_after_theft(), 0);
    assert_false(lingers(first));
    assert_int_equal(opened_after_theft(), 0);
    assert_int_equal(reported(), PQB_RATCHET_KEPT);
}

TEST(with_the_ratchet_left_out_it_opens_and_evidence_says_so) {
    nor_replace(&sim.device.flash, ratchet(), "", 0);
    assert_int_equal(opened_after_theft(), CHECKINS);
    assert_int_equal(reported(), PQB_RATCHET_LOST);
    assert_int_equal(nor_total(&sim.device.flash, ratchet()).erases, 1); /* the factory's */
}

/* So the thief above knows how to use a value or a seed that is left behind. */
TEST(it_opens_to_a_copy_of_the_flash_or_the_ram_from_before) {
    sim_device before = {0};
    recording heard;
    for (unsigned i = 0; i < CHECKINS; i++) {
        sim_save(&before);
        check_in(&heard);
        assert_true(thief_opens(&heard, &before));
    }
    nor_free(&before.flash);
}

TEST(a_changed_value_is_not_believed) {
    damage(ratchet(), PQB_RATCHET_VALUE_AT);
    assert_int_equal(reported(), PQB_RATCHET_LOST);
}

static pqb_err draw_until(uint32_t cut) {
    restart(PQB_CAUSE_POWER_ON);
    sim_cut_power(cut, true);
    const pqb_err result = serve(PQB_REQUEST_SEED, 0, (span){NONCE.data, 0});
    sim.cut_at = 0;
    return result;
}

/* What a draw leaves: the state that its evidence would give, and one record in the two sectors. */
static void expect_kept(void) {
    pqb_draw draw;
    unsigned records = 0;
    assert_int_equal(draw_until(UINT16_MAX), PQB_OK);
    assert_true(pqb_retention_load(&sim.boot.device, PQB_RETAINED_SEQUENCE, &draw, sizeof draw));
    assert_int_equal(draw.ratchet, PQB_RATCHET_KEPT);
    for (uint32_t at = 0; at < ratchet().size; at += SIM_LAYOUT->sector_size) {
        records += !pqb_all(sim.device.flash.bytes + ratchet().offset + at, SIM_LAYOUT->erased,
                            SIM_LAYOUT->sector_size);
    }
    assert_int_equal(records, 1);
}

/* The journal's record comes first, so a step is the last operations of a draw. */
static void cut_twice_in_every_operation(unsigned rounds) {
    expect_kept();
    const uint32_t before = sim.operations;
    expect_kept();
    const uint32_t last = sim.operations - before;
    for (unsigned i = 0; i < rounds * STEP_OPERATIONS * STEP_OPERATIONS; i++) {
        assert_int_equal(draw_until(last - i % STEP_OPERATIONS), SIM_POWER_CUT);
        assert_int_equal(draw_until(last - i / STEP_OPERATIONS % STEP_OPERATIONS), SIM_POWER_CUT);
        expect_kept();
    }
}

TEST(two_power_cuts_inside_any_operations_of_a_step_lose_nothing) {
    static const unsigned geometries[] = {2, 3, 4, 9}; /* mapped, ECC, erased to 0, wide units */
    for (size_t i = 0; i < COUNT_OF(geometries); i++) {
        start_on(sim_geometries[geometries[i]]);
        cut_twice_in_every_operation(6);
        assert_int_equal(opened_after_theft(), 0);
    }
}

TEST(only_a_power_on_wears_it_and_the_journal_never_does) {
    nor_clear_counts(&sim.device.flash);
    for (unsigned boot = 1; boot <= 8; boot++) {
        expect_kept();
        restart(PQB_CAUSE_WAKE);
        assert_int_equal(serve(PQB_REQUEST_SEED, 0, (span){NONCE.data, 0}), PQB_OK);
        restart(PQB_CAUSE_POWER_ON);
        assert_int_equal(nor_total(&sim.device.flash, ratchet()).erases, 2 * boot);
    }
}

TEST(a_worn_sector_costs_only_the_promise) {
    for (uint32_t sector = 0; sector < PQB_RATCHET_SECTORS; sector++) {
        start_on(sim_usual);
        sim.device.flash.sectors[ratchet().offset / SIM_LAYOUT->sector_size + sector].worn = true;
        assert_int_equal(reported(), PQB_RATCHET_LOST);
        assert_int_equal(serve(PQB_REQUEST_CHECKIN_SEAL, 0, NONCE), PQB_OK);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_recording_does_not_open_after_a_theft, start_device),
        cmocka_unit_test_setup(with_the_ratchet_left_out_it_opens_and_evidence_says_so,
                               start_device),
        cmocka_unit_test_setup(it_opens_to_a_copy_of_the_flash_or_the_ram_from_before,
                               start_device),
        cmocka_unit_test_setup(a_changed_value_is_not_believed, start_device),
        cmocka_unit_test(two_power_cuts_inside_any_operations_of_a_step_lose_nothing),
        cmocka_unit_test_setup(only_a_power_on_wears_it_and_the_journal_never_does, start_device),
        cmocka_unit_test(a_worn_sector_costs_only_the_promise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
