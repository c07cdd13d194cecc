#include "lib/store/journal.h"

#include "lib/crypto/guard.h"

/* A record's marks, in the order of writing. */
enum {
    MARK_WHOLE,
    MARK_FIRM,
    MARK_COUNT,
};

static const pqb_layout *layout_of(const pqb_journal *journal) {
    return journal->storage->flash->layout;
}

static uint32_t sector_of(const pqb_journal *journal, uint32_t number) {
    return number % journal->slots / journal->sector_slots;
}

static uint32_t sector_offset(const pqb_journal *journal, uint32_t sector) {
    return layout_of(journal)->journal.offset + sector * layout_of(journal)->sector_size;
}

static uint32_t slot_offset(const pqb_journal *journal, uint32_t number) {
    return sector_offset(journal, sector_of(journal, number)) +
           number % journal->sector_slots * journal->slot_size;
}

static bool read_authentic(const pqb_journal *journal, uint32_t slot, pqb_record *record) {
    uint8_t mac[PQB_DERIVED_SIZE];
    if (pqb_storage_read(journal->storage, slot_offset(journal, slot), record, sizeof *record) !=
        PQB_OK) {
        return false;
    }
    pqb_derive(mac, journal->secret, PQB_USE_JOURNAL, record, offsetof(pqb_record, mac));
    return PQB_EQUAL_TWICE(mac, record->mac, sizeof mac) == PQB_VALID;
}

static bool mark_begun(const pqb_journal *journal, uint32_t number, uint32_t mark) {
    const pqb_layout *layout = layout_of(journal);
    const uint32_t offset =
        slot_offset(journal, number) + journal->slot_size -
        (MARK_COUNT - mark) * pqb_round_up(PQB_JOURNAL_MARK_SIZE, layout->write_unit);
    uint8_t bytes[PQB_JOURNAL_MARK_SIZE];
    /* Flash with ECC cannot read a torn unit. */
    return pqb_storage_read(journal->storage, offset, bytes, sizeof bytes) != PQB_OK ||
           !pqb_all(bytes, layout->erased, sizeof bytes);
}

/* The highest number under `limit` that a slot claims, or 0. Notes authentic strays on the way. */
static uint32_t highest_below(pqb_journal *journal, uint32_t limit, pqb_record *scratch) {
    uint32_t highest = 0;
    for (uint32_t slot = 0; slot < journal->slots; slot++) {
        pqb_record_head head;
        if (pqb_storage_read(journal->storage, slot_offset(journal, slot), &head, sizeof head) !=
                PQB_OK ||
            head.magic != PQB_JOURNAL_MAGIC) {
            continue;
        }
        if (head.number % journal->slots == slot) {
            highest = head.number < limit && head.number > highest ? head.number : highest;
        } else if (limit == UINT32_MAX && read_authentic(journal, slot, scratch) &&
                   scratch->head.number == head.number) {
            journal->stray_sector = sector_of(journal, slot);
        }
    }
    return highest;
}

static void search(pqb_journal *journal, const pqb_storage *storage, const uint8_t *secret) {
    const pqb_layout *layout = storage->flash->layout;
    pqb_fill(journal, 0, sizeof *journal);
    journal->storage = storage;
    journal->secret = secret;
    journal->slot_size = pqb_journal_slot_size(layout);
    journal->sector_slots = layout->sector_size / journal->slot_size;
    journal->slots = layout->journal.size / layout->sector_size * journal->sector_slots;
    journal->live_sector = journal->firm_sector = journal->stray_sector = PQB_JOURNAL_NOWHERE;

    pqb_record record;
    uint32_t number = UINT32_MAX;
    while (journal->firm_sector == PQB_JOURNAL_NOWHERE &&
           (number = highest_below(journal, number, &record)) != 0) {
        if (!read_authentic(journal, number, &record) || record.head.number != number) {
            continue;
        }
        journal->newest = journal->newest != 0 ? journal->newest : number;
        if (!mark_begun(journal, number, MARK_WHOLE)) {
            continue;
        }
        if (journal->live_sector == PQB_JOURNAL_NOWHERE) {
            pqb_copy_checked(&journal->record, &record, sizeof record);
            journal->live_sector = sector_of(journal, number);
        }
        if (mark_begun(journal, number, MARK_FIRM)) {
            journal->firm_sector = sector_of(journal, number);
            journal->settled =
                number == journal->newest && journal->stray_sector == PQB_JOURNAL_NOWHERE;
        }
    }
}

static bool is_superseded(pqb_journal *journal) {
    pqb_record record;
    uint32_t number = UINT32_MAX - 1;
    while ((number = highest_below(journal, number, &record)) > journal->record.head.number) {
        if (read_authentic(journal, number, &record) && record.head.number == number &&
            mark_begun(journal, number, MARK_WHOLE)) {
            return true;
        }
    }
    return false;
}

pqb_err pqb_journal_open(pqb_journal *journal, const pqb_storage *storage, const uint8_t *secret) {
    search(journal, storage, secret);
    /* A glitch that hid the newest record would bring back an old image and its counter. */
    if (is_superseded(journal)) {
        search(journal, storage, secret);
    }
    if (journal->live_sector == PQB_JOURNAL_NOWHERE) {
        return PQB_ERR_JOURNAL_EMPTY;
    }
    return journal->record.head.format_version == PQB_JOURNAL_VERSION ? PQB_OK
                                                                      : PQB_ERR_JOURNAL_VERSION;
}

/* The next slot if this boot erased it; otherwise the start of the next sector that may go. */
static uint32_t next_number(const pqb_journal *journal) {
    uint32_t number = journal->newest + 1;
    if (journal->appending && number % journal->sector_slots != 0) {
        return number;
    }
    while (number % journal->sector_slots != 0 ||
           sector_of(journal, number) == journal->live_sector ||
           sector_of(journal, number) == journal->firm_sector) {
        number++;
    }
    return number;
}

static pqb_err write_record(const pqb_journal *journal, const pqb_record *record) {
    uint8_t mark[PQB_JOURNAL_MARK_SIZE];
    pqb_fill(mark, (uint8_t)~layout_of(journal)->erased, sizeof mark);
    pqb_writer writer;
    pqb_writer_init(&writer, journal->storage, slot_offset(journal, record->head.number),
                    journal->slot_size);
    PQB_TRY(pqb_writer_add(&writer, record, sizeof *record));
    for (unsigned i = 0; i < MARK_COUNT; i++) {
        PQB_TRY(pqb_writer_flush(&writer));
        PQB_TRY(pqb_writer_add(&writer, mark, sizeof mark));
    }
    return pqb_writer_flush(&writer);
}

static pqb_err append(pqb_journal *journal) {
    if (journal->newest > UINT32_MAX - 2 * journal->slots) {
        return PQB_ERR_JOURNAL_FULL;
    }
    pqb_record *record = &journal->record;
    journal->newest = next_number(journal);
    record->head =
        (pqb_record_head){PQB_JOURNAL_MAGIC, PQB_JOURNAL_VERSION, sizeof *record, journal->newest};
    pqb_derive(record->mac, journal->secret, PQB_USE_JOURNAL, record, offsetof(pqb_record, mac));
    journal->appending = false;
    PQB_TRY(write_record(journal, record));
    journal->appending = true;
    journal->live_sector = journal->firm_sector = sector_of(journal, journal->newest);
    return PQB_OK;
}

/* A worn sector is passed over. */
static pqb_err append_somewhere(pqb_journal *journal) {
    pqb_err result = PQB_ERR_FLASH_WRITE;
    for (uint32_t tried = 0; result == PQB_ERR_FLASH_WRITE && tried < journal->slots;
         tried += journal->sector_slots) {
        result = append(journal);
    }
    return result;
}

pqb_err pqb_journal_commit(pqb_journal *journal, const pqb_state *state) {
    if (journal->settled && pqb_equal(state, &journal->record.state, sizeof *state) == PQB_VALID) {
        return PQB_OK;
    }
    const bool counter_rises = journal->live_sector != PQB_JOURNAL_NOWHERE &&
                               state->counter > journal->record.state.counter;
    pqb_copy_checked(&journal->record.state, state, sizeof *state);
    journal->settled = false;
    PQB_TRY(append_somewhere(journal));
    /* A damaged record gives way to the one before it, which must not allow an older image. */
    if (counter_rises) {
        PQB_TRY(append_somewhere(journal));
    }
    journal->settled = true;

    const uint32_t stray = journal->stray_sector;
    journal->stray_sector = PQB_JOURNAL_NOWHERE;
    return stray == PQB_JOURNAL_NOWHERE || stray == journal->live_sector
               ? PQB_OK
               : pqb_storage_erase(journal->storage, sector_offset(journal, stray), 1);
}
