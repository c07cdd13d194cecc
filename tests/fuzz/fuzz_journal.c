/* The journal's reader, over slots that hold anything: records that are torn, moved or damaged, and
 * authentic ones of any number, version and marks. Then a commit, and then a whole boot. */
#include <string.h>

#include "tests/fuzz/support/device.h"

enum {
    AUTHENTIC = 1,
    MISPLACED = 2,
    NO_FIRST_MARK = 4,
    NO_SECOND_MARK = 8,
    UNREADABLE = 16,
    DAMAGED = 32,
    OTHER_HEAD = 64,
    ERASED = 128,

    MAX_RECORDS = 12,
};

void fuzz_start(void) {
    devices_make(false, NULL);
}

static uint32_t offset_of(const pqb_journal *journal, uint32_t slot) {
    return SIM_LAYOUT->journal.offset + slot / journal->sector_slots * SIM_LAYOUT->sector_size +
           slot % journal->sector_slots * journal->slot_size;
}

static void sign(pqb_record *record, uint8_t mac[PQB_DERIVED_SIZE]) {
    pqb_derive(mac, sim.device.secret, PQB_USE_JOURNAL, record, offsetof(pqb_record, mac));
}

/* Only the device can authenticate a state, so it is one that the device could have had. */
static void plant(span *input, const pqb_journal *journal) {
    const uint8_t how = take_byte(input);
    const uint8_t erased = SIM_LAYOUT->erased;
    pqb_record record = journal->record;
    record.head.number = take_number(input, 4);
    record.state.threat = take_byte(input) % PQB_THREAT_COUNT;
    if (how & OTHER_HEAD) {
        take_patches(input, &record.head, sizeof record.head);
    }
    if (how & AUTHENTIC) {
        sign(&record, record.mac);
    }
    const uint32_t slot =
        (how & MISPLACED ? take_byte(input) : record.head.number) % journal->slots;
    uint8_t *bytes = sim.device.flash.bytes + offset_of(journal, slot);
    const uint32_t mark = pqb_round_up(PQB_JOURNAL_MARK_SIZE, SIM_LAYOUT->write_unit);
    memset(bytes, erased, journal->slot_size);
    if (how & ERASED) {
        return;
    }
    memcpy(bytes, &record, sizeof record);
    bytes[journal->slot_size - 2 * mark] = how & NO_FIRST_MARK ? erased : (uint8_t)~erased;
    bytes[journal->slot_size - mark] = how & NO_SECOND_MARK ? erased : (uint8_t)~erased;
    if (how & DAMAGED) {
        take_patches(input, bytes, journal->slot_size);
    }
    if (how & UNREADABLE) {
        nor_break(&sim.device.flash,
                  offset_of(journal, slot) + take_number(input, 2) % journal->slot_size);
    }
}

/* What is committed is what the next boot finds, whatever else lies in the flash. */
static void commit_and_find(pqb_journal *journal, pqb_state state) {
    state.last_failure = PQB_ERR_THREAT_TAMPER;
    const pqb_err result = pqb_journal_commit(journal, &state);
    if (result != PQB_ERR_JOURNAL_FULL) {
        assert_int_equal(result, PQB_OK);
        assert_int_equal(pqb_journal_open(journal, &sim.boot.device.storage, sim.device.secret),
                         PQB_OK);
        assert_memory_equal(&journal->record.state, &state, sizeof state);
    }
}

void fuzz_one(span *input) {
    take_device(input);
    const uint8_t next = take_byte(input) % 4;
    pqb_journal journal = sim.boot.store.journal;
    for (unsigned i = 0; i < MAX_RECORDS && input->size > 0; i++) {
        plant(input, &journal);
    }
    const pqb_err result = pqb_journal_open(&journal, &sim.boot.device.storage, sim.device.secret);
    assert_true(untouched(SIM_LAYOUT->journal));
    if (result == PQB_OK) {
        uint8_t mac[PQB_DERIVED_SIZE];
        sign(&journal.record, mac);
        assert_memory_equal(mac, journal.record.mac, sizeof mac);
    }
    if (next != 0) {
        commit_and_find(&journal, *SIM_STATE);
    } else if (sim_boot(PQB_CAUSE_POWER_ON) == PQB_OK) {
        assert_int_equal(result, PQB_OK);
        assert_true(sim_holds(V1) && STATUS.stored_threat >= journal.record.state.threat);
    }
    expect_firmware_untouched();
    assert_true(untouched(SIM_LAYOUT->secondary));
}
