/* A policy while it is read from a file. Only host/policy uses this. */
#ifndef PQB_HOST_IMAGE_POLICY_DRAFT_H
#define PQB_HOST_IMAGE_POLICY_DRAFT_H

#include "host/base/ini_file.h"
#include "lib/policy/policy.h"

typedef struct {
    pqb_band bands[PQB_POLICY_BANDS];
    const ini_entry *entries[PQB_POLICY_BANDS];
    size_t count;
} draft_table;

enum {
    DRAFT_ANY_WAKE = PQB_WAKE_COUNT
};

typedef struct {
    pqb_policy policy;
    /* The entry behind each field, by the field's offset, so that a flaw can name its line. */
    const ini_entry *origins[sizeof(pqb_policy)];
    draft_table tables[PQB_THREAT_COUNT][DRAFT_ANY_WAKE + 1];
} policy_draft;

static inline const ini_entry **draft_origin(policy_draft *draft, const void *field) {
    return &draft->origins[(const char *)field - (const char *)&draft->policy];
}

/* Reads an entry's value as the name of a mode. */
bool draft_read_mode(const ini_entry *entry, uint8_t *mode);

/* Takes one entry of a section such as [low] or [low.warm]. Any other section is refused. */
bool draft_add_band(policy_draft *draft, const ini_entry *entry);

/* Moves the bands into the policy, once all are read. */
bool draft_finish_tables(policy_draft *draft, const char *path);

#endif
