#include "tests/sim/records.h"
#include "lib/format/ratchet_record.h"

#include <string.h>

enum {
    AT_MAJOR = 4,
    AT_LENGTH = 6,
    AT_NUMBER = 8,
    BODY = 12,
    BODY_SIZE = 396,
    MAC = 32,
    BASE = BODY + BODY_SIZE + MAC,
    LONGEST = 960,
    FIRST_UNKNOWN_TAG = 200,
};

pqb_err records_open(pqb_journal *journal) {
    static pqb_meter meter;
    static const pqb_storage storage = {&sim.port.flash, &meter};
    return pqb_journal_open(journal, &storage, sim.device.secret);
}

static uint32_t in_units(uint32_t size) {
    return pqb_round_up(size, SIM_LAYOUT->write_unit);
}

static uint32_t slot_size(void) {
    return in_units(BASE) + 2 * in_units(8);
}

static uint32_t sector_slots(void) {
    return SIM_LAYOUT->sector_size / slot_size();
}

static uint32_t sectors(void) {
    return SIM_LAYOUT->journal.size / SIM_LAYOUT->sector_size;
}

uint32_t records_offset(uint32_t number) {
    return SIM_LAYOUT->journal.offset +
           number / sector_slots() % sectors() * SIM_LAYOUT->sector_size +
           number % sector_slots() * slot_size();
}

void records_sign(uint32_t offset) {
    uint8_t *record = sim.device.flash.bytes + offset;
    const uint32_t covered = pqb_load_le16(record + AT_LENGTH) - MAC;
    pqb_derive(record + covered, sim.device.secret, PQB_USE_JOURNAL, record, covered);
}

static bool is_authentic(const uint8_t *record) {
    uint8_t mac[MAC];
    pqb_derive(mac, sim.device.secret, PQB_USE_JOURNAL, record, BASE - MAC);
    return memcmp(mac, record + BASE - MAC, MAC) == 0;
}

static void untag(uint8_t *record) {
    /* From, to and size. Section 1's bytes start at 14, and section 2's at 268. */
    static const uint16_t runs[][3] = {
        {268, 12, 8}, {14, 20, 58}, {72, 80, 54}, {126, 136, 140}, {276, 276, 132}};
    uint8_t tagged[BASE];
    memcpy(tagged, record, BASE);
    memset(record + BODY, 0, BODY_SIZE);
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        memcpy(record + runs[i][1], tagged + runs[i][0], runs[i][2]);
    }
    pqb_store_le16(record + AT_MAJOR, 1);
}

void records_make_released(void) {
    for (uint32_t slot = 0; slot < sectors() * sector_slots(); slot++) {
        uint8_t *record = sim.device.flash.bytes + records_offset(slot);
        if (record[AT_MAJOR] == 2 && is_authentic(record)) {
            untag(record);
            records_sign(records_offset(slot));
        }
    }
}

uint32_t records_longest(void) {
    const uint32_t room = SIM_LAYOUT->sector_size * (sectors() >= 6 ? 2 : 1);
    return pqb_min(room - 2 * in_units(8), LONGEST);
}

static void make_up_sections(uint8_t *out, uint32_t size) {
    for (uint8_t tag = FIRST_UNKNOWN_TAG; size != 0; tag++) {
        const uint32_t piece = size > 250 ? 200 : size;
        memset(out, tag, piece);
        out[1] = (uint8_t)(piece - 2);
        out += piece;
        size -= piece;
    }
}

uint32_t records_add(uint8_t major, uint8_t minor, uint32_t length) {
    static uint8_t record[4096];
    nor_flash *flash = &sim.device.flash;
    const uint32_t size = in_units(length) + 2 * in_units(8);
    pqb_journal journal;
    assert_int_equal(records_open(&journal), PQB_OK);
    assert_true(flash->bytes[journal.live.offset + AT_MAJOR] == 2 && size <= sizeof record);

    pqb_region room = {0, pqb_round_up(size, SIM_LAYOUT->sector_size)};
    uint32_t number = journal.newest;
    do {
        room.offset = records_offset(++number);
    } while ((room.offset - SIM_LAYOUT->journal.offset) % room.size != 0 ||
             room.offset + room.size > pqb_ratchet_region(SIM_LAYOUT).offset ||
             pqb_regions_overlap(room, journal.live));

    memset(record, SIM_LAYOUT->erased, size);
    memcpy(record, (uint8_t[]){'P', 'Q', 'B', 'J', major, minor}, AT_LENGTH);
    pqb_store_le16(record + AT_LENGTH, (uint16_t)length);
    pqb_store_le32(record + AT_NUMBER, number);
    make_up_sections(record + BODY, length - BASE);
    memcpy(record + BODY + length - BASE, flash->bytes + journal.live.offset + BODY, BODY_SIZE);
    memset(record + in_units(length), ~SIM_LAYOUT->erased, 8);
    memset(record + in_units(length) + in_units(8), ~SIM_LAYOUT->erased, 8);
    nor_replace(flash, room, record, size);
    records_sign(room.offset);
    return room.offset;
}

bool records_keep_sections(uint32_t length) {
    uint8_t made_up[LONGEST];
    pqb_journal journal;
    make_up_sections(made_up, length - BASE);
    return records_open(&journal) == PQB_OK && journal.head.length == length &&
           memcmp(sim.device.flash.bytes + journal.live.offset + BODY, made_up, length - BASE) == 0;
}
