#include "lib/store/journal.h"

#include "lib/crypto/guard.h"
#include "lib/format/ratchet_record.h"

static const pqb_layout *layout_of(const pqb_journal *journal) {
    return journal->storage->flash->layout;
}

static uint32_t slot_offset(const pqb_journal *journal, uint32_t number) {
    const pqb_layout *layout = layout_of(journal);
    return layout->journal.offset +
           number % journal->slots / journal->sector_slots * layout->sector_size +
           number % journal->sector_slots * journal->slot_size;
}

static uint32_t size_with_marks(const pqb_journal *journal, uint32_t length) {
    return pqb_record_mark_offset(layout_of(journal), length, PQB_RECORD_MARKS);
}

static pqb_region extent_of(const pqb_journal *journal, const pqb_record_head *head) {
    return (pqb_region){slot_offset(journal, head->number), size_with_marks(journal, head->length)};
}

static bool is_in_ring(const pqb_journal *journal, uint32_t offset, uint32_t size) {
    return pqb_region_holds(layout_of(journal)->journal, offset, size);
}

/* Whether the MAC at the end of a record is right. `record` holds its first `done` bytes. */
static bool mac_holds(const pqb_journal *journal, uint32_t offset, uint32_t covered,
                      const pqb_record *record, uint32_t done) {
    uint8_t piece[PQB_RECORD_MAC_SIZE];
    uint8_t mac[PQB_RECORD_MAC_SIZE];
    pqb_hmac_state hmac;
    pqb_derive_begin(&hmac, journal->secret, PQB_USE_JOURNAL);
    pqb_hmac_update(&hmac, record->bytes, done);
    pqb_err read = PQB_OK;
    while ((read = pqb_storage_read(journal->storage, offset + done, piece, sizeof piece)) ==
               PQB_OK &&
           done < covered) {
        const uint32_t size = pqb_min(covered - done, sizeof piece);
        pqb_hmac_update(&hmac, piece, size);
        done += size;
    }
    pqb_hmac_final(&hmac, mac);
    return read == PQB_OK && PQB_EQUAL_TWICE(mac, piece, sizeof mac) == PQB_VALID;
}

/* Reads the record in a slot, and tells whether it has this head, is authentic and can be decoded.
 * One that is too long for `record` is still authenticated, so that it is not passed over. */
static bool read_authentic(pqb_journal *journal, uint32_t slot, const pqb_record_head *head,
                           pqb_record *record) {
    const uint32_t offset = slot_offset(journal, slot);
    const uint32_t covered = head->length - PQB_RECORD_MAC_SIZE;
    const uint32_t kept = pqb_min(covered, sizeof record->bytes);
    pqb_record_head found;
    if (!is_in_ring(journal, offset, size_with_marks(journal, head->length)) ||
        pqb_storage_read(journal->storage, offset, record->bytes, kept) != PQB_OK ||
        !mac_holds(journal, offset, covered, record, kept) ||
        !pqb_record_read_head(record->bytes, &found) || found.number != head->number) {
        return false;
    }
    if (pqb_record_check(record) != PQB_OK) {
        journal->refusal = PQB_ERR_JOURNAL_VERSION;
        return false;
    }
    return true;
}

static bool read_head(const pqb_journal *journal, uint32_t slot, pqb_record_head *head) {
    _Alignas(4) uint8_t bytes[PQB_RECORD_HEAD_SIZE];
    return pqb_storage_read(journal->storage, slot_offset(journal, slot), bytes, sizeof bytes) ==
               PQB_OK &&
           pqb_record_read_head(bytes, head);
}

static bool mark_begun(const pqb_journal *journal, const pqb_record_head *head,
                       pqb_record_mark mark) {
    const pqb_layout *layout = layout_of(journal);
    const uint32_t offset =
        slot_offset(journal, head->number) + pqb_record_mark_offset(layout, head->length, mark);
    uint8_t bytes[PQB_RECORD_MARK_SIZE];
    /* Flash with ECC cannot read a torn unit. */
    return pqb_storage_read(journal->storage, offset, bytes, sizeof bytes) != PQB_OK ||
           !pqb_all(bytes, layout->erased, sizeof bytes);
}

/* The head with the highest number under `limit`, or one of zeros. Notes strays on the way. */
static pqb_record_head highest_below(pqb_journal *journal, uint32_t limit, pqb_record *scratch) {
    pqb_record_head highest = {0, 0};
    for (uint32_t slot = 0; slot < journal->slots; slot++) {
        pqb_record_head head;
        if (!read_head(journal, slot, &head)) {
            continue;
        }
        if (head.number % journal->slots == slot) {
            highest = head.number < limit && head.number > highest.number ? head : highest;
        } else if (limit == UINT32_MAX && read_authentic(journal, slot, &head, scratch)) {
            journal->stray = (pqb_region){slot_offset(journal, slot - slot % journal->sector_slots),
                                          layout_of(journal)->sector_size};
        }
    }
    return highest;
}

static void take_state(pqb_journal *journal, const pqb_record_head *head,
                       const pqb_record *record) {
    pqb_record_decode(record, &journal->state);
    if (pqb_record_holds(record, &journal->state) != PQB_VALID) {
        journal->refusal = PQB_ERR_BOARD_GLITCH;
    }
    journal->head = *head;
    journal->live = extent_of(journal, head);
}

static void search(pqb_journal *journal, const pqb_storage *storage, const uint8_t *secret,
                   pqb_record *record) {
    const pqb_layout *layout = storage->flash->layout;
    pqb_fill(journal, 0, sizeof *journal);
    journal->storage = storage;
    journal->secret = secret;
    journal->slot_size = pqb_record_slot_size(layout);
    journal->sector_slots = layout->sector_size / journal->slot_size;
    journal->slots = layout->journal.size / layout->sector_size * journal->sector_slots;
    journal->refusal = PQB_OK;
    journal->major = PQB_RECORD_MAJOR;

    pqb_record_head head = {0, UINT32_MAX};
    while (journal->firm.size == 0 &&
           (head = highest_below(journal, head.number, record)).number != 0) {
        if (!read_authentic(journal, head.number, &head, record)) {
            continue;
        }
        journal->newest = journal->newest != 0 ? journal->newest : head.number;
        if (!mark_begun(journal, &head, PQB_RECORD_WHOLE)) {
            continue;
        }
        if (journal->live.size == 0) {
            take_state(journal, &head, record);
        }
        if (mark_begun(journal, &head, PQB_RECORD_FIRM)) {
            journal->firm = extent_of(journal, &head);
            journal->settled = head.number == journal->newest && !pqb_journal_saw_replay(journal);
        }
    }
}

static bool is_superseded(pqb_journal *journal, pqb_record *record) {
    pqb_record_head head = {0, UINT32_MAX - 1};
    while ((head = highest_below(journal, head.number, record)).number > journal->head.number) {
        if (read_authentic(journal, head.number, &head, record) &&
            mark_begun(journal, &head, PQB_RECORD_WHOLE)) {
            return true;
        }
    }
    return false;
}

pqb_err pqb_journal_open(pqb_journal *journal, const pqb_storage *storage, const uint8_t *secret) {
    pqb_record record;
    search(journal, storage, secret, &record);
    /* A glitch that hid the newest record would bring back an old image and its counter. */
    if (is_superseded(journal, &record)) {
        search(journal, storage, secret, &record);
    }
    PQB_TRY(journal->refusal);
    return journal->live.size != 0 ? PQB_OK : PQB_ERR_JOURNAL_EMPTY;
}

/* The number of the next free slot, if this boot erased it and `size` bytes fit. Otherwise that of
 * the next sector that may go, or 0 if none may. A record that needs two starts at an even one, so
 * that six always leave it room. The ratchet's sectors are passed over. */
static uint32_t next_number(const pqb_journal *journal, uint32_t size) {
    const pqb_layout *layout = layout_of(journal);
    if (journal->appending) {
        const uint32_t taken = (journal->live.size - 1) / journal->slot_size + 1;
        const uint32_t slot = journal->newest % journal->sector_slots + taken;
        if (slot * journal->slot_size + size <= layout->sector_size) {
            return journal->newest + taken;
        }
    }
    for (uint32_t step = 1; step <= journal->slots; step++) {
        const pqb_region sectors = {slot_offset(journal, journal->newest + step),
                                    pqb_round_up(size, layout->sector_size)};
        if ((sectors.offset - layout->journal.offset) % sectors.size == 0 &&
            sectors.offset + sectors.size <= pqb_ratchet_region(layout).offset &&
            !pqb_regions_overlap(sectors, journal->live) &&
            !pqb_regions_overlap(sectors, journal->firm)) {
            return journal->newest + step;
        }
    }
    return 0;
}

/* Both sectors of a long record are erased first, or old bytes could pass for its marks. */
static pqb_err write_record(const pqb_journal *journal, pqb_region extent, uint32_t length,
                            pqb_record *record) {
    const pqb_layout *layout = layout_of(journal);
    uint32_t offset = extent.offset;
    if (offset % layout->sector_size == 0) {
        PQB_TRY(pqb_storage_erase(journal->storage, offset, extent.size));
    }
    /* The record, and then each mark from the same buffer. */
    for (uint32_t part = 0; part <= PQB_RECORD_MARKS; part++) {
        const uint32_t size = pqb_round_up(length, layout->write_unit);
        pqb_fill(record->bytes + length, layout->erased, size - length);
        PQB_TRY(pqb_storage_program(journal->storage, offset, record->bytes, size));
        offset += size;
        length = PQB_RECORD_MARK_SIZE;
        pqb_fill(record->bytes, (uint8_t)~layout->erased, length);
    }
    return PQB_OK;
}

static pqb_err append(pqb_journal *journal, const pqb_state *state) {
    pqb_record record;
    pqb_record_head head = {PQB_RECORD_BASE_LENGTH, 0};
    pqb_record_blank(&record, journal->major);
    /* A newer minor version's sections take no RAM between commits: they are read again. */
    if (journal->head.length > head.length) {
        head.length = journal->head.length;
        if (!read_authentic(journal, journal->head.number, &journal->head, &record)) {
            return PQB_ERR_FLASH_READ;
        }
    }
    head.number = next_number(journal, size_with_marks(journal, head.length));
    if (journal->newest > UINT32_MAX - 2 * journal->slots || head.number == 0) {
        return PQB_ERR_JOURNAL_FULL;
    }
    journal->newest = head.number;
    journal->appending = false;
    const uint32_t covered = head.length - PQB_RECORD_MAC_SIZE;
    pqb_record_encode(&record, &journal->state, head.number);
    pqb_derive(record.bytes + covered, journal->secret, PQB_USE_JOURNAL, record.bytes, covered);
    PQB_CONFIRM(pqb_record_check(&record) == PQB_OK &&
                pqb_record_holds(&record, state) == PQB_VALID);
    const pqb_region extent = extent_of(journal, &head);
    PQB_TRY(write_record(journal, extent, head.length, &record));
    journal->appending = true;
    journal->head = head;
    journal->live = journal->firm = extent;
    return PQB_OK;
}

/* A worn sector is passed over. */
static pqb_err append_somewhere(pqb_journal *journal, const pqb_state *state) {
    pqb_err result = PQB_ERR_FLASH_WRITE;
    for (uint32_t tried = 0; result == PQB_ERR_FLASH_WRITE && tried < journal->slots;
         tried += journal->sector_slots) {
        result = append(journal, state);
    }
    return result;
}

pqb_err pqb_journal_commit(pqb_journal *journal, const pqb_state *state) {
    PQB_TRY(journal->refusal);
    if (journal->settled && pqb_equal(state, &journal->state, sizeof *state) == PQB_VALID) {
        return PQB_OK;
    }
    const bool counter_rises = journal->live.size != 0 && state->counter > journal->state.counter;
    pqb_copy_checked(&journal->state, state, sizeof *state);
    journal->settled = false;
    PQB_TRY(append_somewhere(journal, state));
    /* A damaged record gives way to the one before it, which must not allow an older image. */
    if (counter_rises) {
        PQB_TRY(append_somewhere(journal, state));
    }
    journal->settled = true;

    const pqb_region stray = journal->stray;
    journal->stray.size = 0;
    return pqb_regions_overlap(stray, journal->live)
               ? PQB_OK
               : pqb_storage_erase(journal->storage, stray.offset, stray.size);
}
