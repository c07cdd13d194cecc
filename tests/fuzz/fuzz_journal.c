/* The journal's reader, over slots that hold anything: records that are torn, moved or damaged, and
 * authentic ones of any number, version, length, sections and marks. Then a commit, and then a
 * whole boot. */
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

    UNTAGGED = 16,
    LONGER = 32,
    RAGGED = 64,

    AT_MAJOR = 4,
    AT_LENGTH = 6,
    MAX_RECORDS = 12,
};

void fuzz_start(void) {
    devices_make(false, NULL);
}

static uint32_t offset_of(const pqb_journal *journal, uint32_t slot) {
    return SIM_LAYOUT->journal.offset + slot / journal->sector_slots * SIM_LAYOUT->sector_size +
           slot % journal->sector_slots * journal->slot_size;
}

/* A record's first bytes, the sections of a state that the device could have had, and any others.
 * Only the device can authenticate a state, so the input chooses all but that. */
static uint32_t draft(span *input, const pqb_journal *journal, uint8_t how, pqb_record *record) {
    pqb_state state = journal->state;
    const uint32_t number = take_number(input, 4);
    const uint8_t kind = take_byte(input);
    state.threat = kind % PQB_THREAT_COUNT;
    pqb_record_blank(record, kind & UNTAGGED ? PQB_RECORD_UNTAGGED : PQB_RECORD_MAJOR);
    pqb_record_encode(record, &state, number);
    uint8_t *more = record->bytes + PQB_RECORD_BASE_LENGTH - PQB_RECORD_MAC_SIZE;
    const uint32_t room = sizeof record->bytes - PQB_RECORD_BASE_LENGTH;
    uint32_t size = 0;
    memset(more, 0, room);
    for (unsigned i = 0; kind & LONGER && i < kind % 4U; i++) {
        more[size] = take_byte(input);
        more[size + 1] = (uint8_t)pqb_min(take_byte(input), room / 3 - 2);
        size += 2U + more[size + 1];
    }
    if (kind & RAGGED && size != 0) {
        take_patches(input, more, size);
    }
    pqb_store_le16(record->bytes + AT_LENGTH, (uint16_t)(PQB_RECORD_BASE_LENGTH + size));
    if (how & OTHER_HEAD) {
        /* The body is not read as the other major version's, which would make it any state. */
        const uint8_t major = record->bytes[AT_MAJOR];
        take_patches(input, record->bytes, PQB_RECORD_HEAD_SIZE);
        if (record->bytes[AT_MAJOR] == PQB_RECORD_UNTAGGED) {
            record->bytes[AT_MAJOR] = major;
        }
    }
    return number;
}

static void plant(span *input, const pqb_journal *journal) {
    const uint8_t how = take_byte(input);
    const pqb_layout *layout = SIM_LAYOUT;
    pqb_record record = {{0}};
    const uint32_t number = draft(input, journal, how, &record);
    const uint32_t length = pqb_min(pqb_load_le16(record.bytes + AT_LENGTH), sizeof record.bytes);
    if (how & AUTHENTIC && length >= PQB_RECORD_MAC_SIZE) {
        const uint32_t covered = length - PQB_RECORD_MAC_SIZE;
        pqb_derive(record.bytes + covered, sim.device.secret, PQB_USE_JOURNAL, record.bytes,
                   covered);
    }
    const uint32_t offset =
        offset_of(journal, (how & MISPLACED ? take_byte(input) : number) % journal->slots);
    const uint32_t size = pqb_record_mark_offset(layout, length, PQB_RECORD_MARKS);
    uint8_t *bytes = sim.device.flash.bytes + offset;
    if (!pqb_region_holds(layout->journal, offset, size)) {
        memcpy(bytes, record.bytes, PQB_RECORD_HEAD_SIZE);
        return;
    }
    memset(bytes, layout->erased, size);
    if (how & ERASED) {
        return;
    }
    memcpy(bytes, record.bytes, length);
    bytes[pqb_record_mark_offset(layout, length, PQB_RECORD_WHOLE)] ^= !(how & NO_FIRST_MARK);
    bytes[pqb_record_mark_offset(layout, length, PQB_RECORD_FIRM)] ^= !(how & NO_SECOND_MARK);
    if (how & DAMAGED) {
        take_patches(input, bytes, size);
    }
    if (how & UNREADABLE) {
        nor_break(&sim.device.flash, offset + take_number(input, 2) % size);
    }
}

/* The sections after the two that are known. */
static span unknown_sections(const pqb_journal *journal) {
    const uint32_t length = journal->live.size != 0 ? journal->head.length : PQB_RECORD_BASE_LENGTH;
    return (span){sim.device.flash.bytes + journal->live.offset + PQB_RECORD_BASE_LENGTH -
                      PQB_RECORD_MAC_SIZE,
                  length - PQB_RECORD_BASE_LENGTH};
}

static void expect_authentic(const pqb_journal *journal) {
    const uint8_t *record = sim.device.flash.bytes + journal->live.offset;
    const uint32_t covered = journal->head.length - PQB_RECORD_MAC_SIZE;
    uint8_t mac[PQB_DERIVED_SIZE];
    pqb_derive(mac, sim.device.secret, PQB_USE_JOURNAL, record, covered);
    assert_memory_equal(mac, record + covered, sizeof mac);
}

/* What is committed is what the next boot finds, whatever else lies in the flash. */
static void commit_and_find(pqb_journal *journal, pqb_state state) {
    state.last_failure = PQB_ERR_THREAT_TAMPER;
    uint8_t unknown[PQB_RECORD_MAX_LENGTH];
    const span before = unknown_sections(journal);
    memcpy(unknown, before.data, before.size);
    const pqb_err result = pqb_journal_commit(journal, &state);
    if (journal->refusal != PQB_OK) {
        assert_int_equal(result, PQB_ERR_JOURNAL_VERSION);
        assert_true(untouched(SIM_LAYOUT->journal));
    } else if (result != PQB_ERR_JOURNAL_FULL) {
        assert_int_equal(result, PQB_OK);
        assert_int_equal(pqb_journal_open(journal, journal->storage, sim.device.secret), PQB_OK);
        assert_memory_equal(&journal->state, &state, sizeof state);
        const span after = unknown_sections(journal);
        assert_true(after.size == before.size && memcmp(after.data, unknown, after.size) == 0);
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
        expect_authentic(&journal);
    }
    if (next != 0) {
        commit_and_find(&journal, *SIM_STATE);
    } else if (sim_boot(PQB_CAUSE_POWER_ON) == PQB_OK) {
        assert_int_equal(result, PQB_OK);
        assert_true(sim_holds(V1) && STATUS.stored_threat >= journal.state.threat);
    }
    expect_firmware_untouched();
    assert_true(untouched(SIM_LAYOUT->secondary));
}
