/* The journal: numbered, authenticated snapshots of the state, in a ring of sectors.
 *
 * A write or erase that loses power may leave cells that read differently each time, and may look
 * as if it never began. Three rules make that harmless:
 * - The first record of each boot goes to a sector that this boot erased.
 * - A record counts only if the mark after it was begun, which shows that the record is whole.
 * - If the newest record lacks a complete mark, the next commit writes the state again. */
#ifndef PQB_CORE_JOURNAL_H
#define PQB_CORE_JOURNAL_H

#include "core/derive.h"
#include "core/state.h"
#include "core/storage.h"

#define PQB_JOURNAL_MAGIC 0x4A425150U /* "PQBJ" */
#define PQB_JOURNAL_NOWHERE UINT32_MAX

enum {
    PQB_JOURNAL_VERSION = 1,
    PQB_JOURNAL_MARK_SIZE = 16,
    PQB_JOURNAL_MIN_SECTORS = 3,
};

typedef struct {
    uint32_t magic;
    uint16_t format_version;
    uint16_t size;
    uint32_t number; /* modulo the count of slots, the slot that it belongs in */
} pqb_record_head;

typedef struct {
    pqb_record_head head;
    pqb_state state;
    uint8_t mac[PQB_DERIVED_SIZE];
} pqb_record;
_Static_assert(sizeof(pqb_record) == 440, "the record is a stored structure");

typedef struct {
    const pqb_storage *storage;
    const uint8_t *secret;
    uint32_t slot_size;
    uint32_t sector_slots;
    uint32_t slots;

    pqb_record record;     /* the one in force */
    uint32_t newest;       /* the highest number of any authentic record */
    uint32_t live_sector;  /* holds `record` */
    uint32_t firm_sector;  /* holds the newest record with a complete mark */
    uint32_t stray_sector; /* holds an authentic record that is out of its place */
    bool settled;          /* later boots are sure to find `record` */
    bool appending;        /* this boot erased the live sector */
} pqb_journal;

/* Finds the record in force. Even if there is none, the journal can then be committed to. */
pqb_err pqb_journal_open(pqb_journal *journal, const pqb_storage *storage, const uint8_t *secret);

/* Makes `state` the record in force. It writes nothing if it already is, for certain. */
pqb_err pqb_journal_commit(pqb_journal *journal, const pqb_state *state);

#endif
