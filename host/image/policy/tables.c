/* The sections of a policy file that hold battery bands. */
#include <string.h>

#include "host/base/buffer.h"
#include "host/base/names.h"
#include "host/image/policy/draft.h"
#include "host/image/policy/policy_describe.h"

#define MODES "sealed, classical, hybrid or pqc"

bool draft_read_mode(const ini_entry *entry, uint8_t *mode) {
    pqb_mode parsed;
    if (!mode_parse(entry->value, &parsed)) {
        return INI_FAIL(entry, "unknown mode '%s'; use " MODES, entry->value);
    }
    *mode = (uint8_t)parsed;
    return true;
}

/* The table that a section names, or NULL. */
static draft_table *find_table(policy_draft *draft, const char *section) {
    const size_t length = strcspn(section, "._");
    AUTO_TEXT level = text_format("%.*s", (int)length, section);
    pqb_threat threat;
    if (!threat_parse(level, &threat)) {
        return NULL;
    }
    const char *rest = section + length + strspn(section + length, "._");
    for (unsigned wake = 0; wake < PQB_WAKE_COUNT; wake++) {
        if (strcmp(rest, policy_wake_name(wake)) == 0) {
            return &draft->tables[threat][wake];
        }
    }
    return *rest == '\0' ? &draft->tables[threat][DRAFT_ANY_WAKE] : NULL;
}

static bool read_band(const ini_entry *entry, pqb_band *band) {
    static const number_kind start = {"a whole percentage from 1 to 100 (the floor starts at 0)", 1,
                                      100, true, number_percent};
    if (strcmp(entry->key, "floor") == 0) {
        return draft_read_mode(entry, &band->mode);
    }
    for (unsigned mode = 0; mode < PQB_MODE_COUNT; mode++) {
        AUTO_TEXT key = text_format("%s_from", mode_name(mode));
        if (strcmp(entry->key, key) == 0) {
            double battery = 0;
            const bool done = ini_number(entry, &start, &battery);
            *band = (pqb_band){(uint8_t)battery, (uint8_t)mode};
            return done;
        }
    }
    return INI_FAIL(entry, "unknown key '%s' in [%s]; use floor, or MODE_from with " MODES,
                    entry->key, entry->section);
}

bool draft_add_band(policy_draft *draft, const ini_entry *entry) {
    draft_table *table = find_table(draft, entry->section);
    if (table == NULL) {
        return INI_FAIL_SECTION(
            entry,
            "unknown section [%s]; use policy, audit, budget, update, or a "
            "threat level (low, elevated or high) with or without .cold or .warm",
            entry->section);
    }
    pqb_band band = {0, 0};
    if (!read_band(entry, &band)) {
        return false;
    }
    if (table->count > 0 && strcmp(table->entries[0]->section, entry->section) != 0) {
        return INI_FAIL_SECTION(entry, "this table is already given on line %u",
                                table->entries[0]->section_line);
    }
    if (table->count == PQB_POLICY_BANDS) {
        return INI_FAIL(entry, "a table has at most %d bands and a floor", PQB_POLICY_BANDS - 1);
    }
    size_t index = table->count++;
    for (; index > 0 && table->bands[index - 1].battery <= band.battery; index--) {
        table->bands[index] = table->bands[index - 1];
        table->entries[index] = table->entries[index - 1];
    }
    table->bands[index] = band;
    table->entries[index] = entry;
    return true;
}

static bool finish_table(policy_draft *draft, const char *path, unsigned threat, unsigned wake) {
    const draft_table *table = &draft->tables[threat][wake];
    if (table->count == 0) {
        table = &draft->tables[threat][DRAFT_ANY_WAKE];
    }
    if (table->count == 0) {
        return FAIL(ERROR_INPUT, "%s: a table is missing; add [%s] or [%s.%s], with a floor", path,
                    threat_name(threat), threat_name(threat), policy_wake_name(wake));
    }
    if (table->bands[table->count - 1].battery != 0) {
        return INI_FAIL_SECTION(table->entries[0], "[%s] has no floor", table->entries[0]->section);
    }
    for (size_t i = 0; i < table->count; i++) {
        pqb_band *band = &draft->policy.tables[threat][wake][i];
        *band = table->bands[i];
        *draft_origin(draft, band) = table->entries[i];
    }
    return true;
}

bool draft_finish_tables(policy_draft *draft, const char *path) {
    for (unsigned threat = 0; threat < PQB_THREAT_COUNT; threat++) {
        const draft_table *tables = draft->tables[threat];
        if (tables[PQB_WAKE_COLD].count > 0 && tables[PQB_WAKE_WARM].count > 0 &&
            tables[DRAFT_ANY_WAKE].count > 0) {
            return INI_FAIL_SECTION(tables[DRAFT_ANY_WAKE].entries[0],
                                    "[%s] would never apply, since its .cold and .warm are given",
                                    threat_name(threat));
        }
        if (!finish_table(draft, path, threat, PQB_WAKE_COLD) ||
            !finish_table(draft, path, threat, PQB_WAKE_WARM)) {
            return false;
        }
    }
    return true;
}
