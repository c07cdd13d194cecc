#include "host/image/policy/policy_file.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "host/base/file.h"
#include "host/base/names.h"
#include "host/image/policy/draft.h"

#define NAME_RULE "the name must be 1 to 19 printable ASCII characters"

enum {
    FORMAT = 1
};

/* What a file that leaves a setting out gets. */
static const pqb_policy defaults = {
    .audit_mode = PQB_MODE_PQC,
    .install_battery = 30,
    .checkin_battery = 20,
    .allow_sealed = 1,
    .trial_wakes = 16,
    .watchdog_seconds = 10,
    .name = "custom",
};

static const number_unit wakes[] = {{"", 1}, {"wake", 1}, {"wakes", 1}, {NULL, 0}};
static const number_unit seconds[] = {{"", 1},        {"s", 1},    {"sec", 1},
                                      {"seconds", 1}, {"min", 60}, {NULL, 0}};
static const number_kind battery_kind = {"a whole percentage from 0 to 100", 0, 100, true,
                                         number_percent};
static const number_kind hysteresis_kind = {"a whole percentage from 0 to 50", 0,
                                            PQB_POLICY_MAX_HYSTERESIS, true, number_percent};
static const number_kind interval_kind = {"a number of wakes", 0, UINT32_MAX, true, wakes};
static const number_kind count_kind = {"a number of wakes from 0 to 65535", 0, UINT16_MAX, true,
                                       wakes};
static const number_kind watchdog_kind = {"a whole number of seconds from 1 to 2000", 1,
                                          PQB_POLICY_MAX_WATCHDOG, true, seconds};

typedef struct {
    const char *section;
    const char *key;
    enum {
        TAKES_FORMAT,
        TAKES_NAME,
        TAKES_FLAG,
        TAKES_MODE,
        TAKES_AMOUNT,
        TAKES_NUMBER,
        TAKES_TICKET, /* read after the rest, since it is stored in the name */
    } takes;
    size_t offset;
    size_t size;
    const number_kind *kind;
} setting;

#define FIELD(name) offsetof(pqb_policy, name), sizeof defaults.name
static const setting settings[] = {
    {"policy", "format", TAKES_FORMAT, 0, 0, NULL}, /* read before the rest, and not stored */
    {"policy", "name", TAKES_NAME, FIELD(name), NULL},
    {"policy", "allow_sealed", TAKES_FLAG, FIELD(allow_sealed), NULL},
    {"policy", "hysteresis", TAKES_NUMBER, FIELD(hysteresis), &hysteresis_kind},
    {"audit", "every", TAKES_NUMBER, FIELD(audit_interval), &interval_kind},
    {"audit", "mode", TAKES_MODE, FIELD(audit_mode), NULL},
    {"audit", "from", TAKES_NUMBER, FIELD(audit_battery), &battery_kind},
    {"ticket", "wakes", TAKES_TICKET, 0, 0, NULL},
    {"budget", "rate", TAKES_AMOUNT, FIELD(budget_rate), NULL},
    {"budget", "burst", TAKES_AMOUNT, FIELD(budget_burst), NULL},
    {"budget", "start", TAKES_AMOUNT, FIELD(budget_start), NULL},
    {"update", "install_from", TAKES_NUMBER, FIELD(install_battery), &battery_kind},
    {"update", "checkin_from", TAKES_NUMBER, FIELD(checkin_battery), &battery_kind},
    {"update", "trial_wakes", TAKES_NUMBER, FIELD(trial_wakes), &count_kind},
    {"update", "watchdog", TAKES_NUMBER, FIELD(watchdog_seconds), &watchdog_kind},
};
static const setting *const settings_end = settings + sizeof settings / sizeof settings[0];

static bool read_number(const ini_entry *entry, const setting *wanted, void *field) {
    double value = 0;
    if (!ini_number(entry, wanted->kind, &value)) {
        return false;
    }
    if (wanted->size == sizeof(uint8_t)) {
        *(uint8_t *)field = (uint8_t)value;
    } else if (wanted->size == sizeof(uint16_t)) {
        *(uint16_t *)field = (uint16_t)value;
    } else {
        *(uint32_t *)field = (uint32_t)value;
    }
    return true;
}

bool policy_read_amount(const char *where, const char *text, pqb_budget_unit *unit,
                        uint32_t *amount) {
    static const number_unit energy[] = {{"uJ", 1}, {"mJ", 1e3}, {"J", 1e6}, {NULL, 0}};
    static const number_kind percent_kind = {"a whole percentage from 0 to 1000000", 0,
                                             PQB_POLICY_MAX_PERCENT, true, number_percent};
    static const number_kind energy_kind = {
        "an amount with its unit, such as 25 %, 800 uJ or 1.5 mJ (whole uJ, up to 4294 J)", 0,
        UINT32_MAX, true, energy};
    const bool is_percent = strchr(text, '%') != NULL;
    double value = 0;
    const bool done = number_read(where, text, is_percent ? &percent_kind : &energy_kind, &value);
    *unit = is_percent ? PQB_BUDGET_PERCENT : PQB_BUDGET_MICROJOULES;
    *amount = (uint32_t)value;
    return done;
}

static bool read_amount(pqb_policy *policy, const ini_entry *entry, uint32_t *field) {
    AUTO_TEXT where = text_format("%s:%u: %s", entry->path, entry->line, entry->key);
    pqb_budget_unit unit;
    if (!policy_read_amount(where, entry->value, &unit, field)) {
        return false;
    }
    if (policy->budget_unit != PQB_BUDGET_UNLIMITED && policy->budget_unit != unit) {
        return INI_FAIL(entry, "give rate, burst and start all in percent, or all as energy");
    }
    policy->budget_unit = (uint8_t)unit;
    return true;
}

static bool read_setting(policy_draft *draft, const ini_entry *entry, const setting *wanted) {
    void *field = (char *)&draft->policy + wanted->offset;
    if (wanted->size != 0) {
        *draft_origin(draft, field) = entry;
    }
    bool flag = false;
    switch (wanted->takes) {
    case TAKES_NAME:
        memset(field, 0, wanted->size);
        return (entry->value[0] != '\0' &&
                (size_t)snprintf(field, wanted->size, "%s", entry->value) < wanted->size) ||
               INI_FAIL(entry, NAME_RULE);
    case TAKES_FLAG:
        if (!ini_flag(entry, &flag)) {
            return false;
        }
        *(uint8_t *)field = flag;
        return true;
    case TAKES_MODE:
        return draft_read_mode(entry, field);
    case TAKES_AMOUNT:
        return read_amount(&draft->policy, entry, field);
    case TAKES_NUMBER:
        return read_number(entry, wanted, field);
    default:
        return true;
    }
}

static bool read_entry(policy_draft *draft, const ini_entry *entry) {
    if (entry->section[0] == '\0') {
        return INI_FAIL(entry, "'%s' is not under a heading such as [policy]", entry->key);
    }
    AUTO_BUFFER keys = {0};
    for (const setting *known = settings; known < settings_end; known++) {
        if (strcmp(known->section, entry->section) == 0) {
            if (strcmp(known->key, entry->key) == 0) {
                return read_setting(draft, entry, known);
            }
            buffer_printf(&keys, "%s%s", keys.size > 0 ? ", " : "", known->key);
        }
    }
    return keys.size == 0 ? draft_add_band(draft, entry)
                          : INI_FAIL(entry, "unknown key '%s' in [%s], which takes %s", entry->key,
                                     entry->section, (const char *)keys.data);
}

/* A section that is there at all must have this key. */
static bool require(const ini_file *file, const char *section, const char *key) {
    for (size_t i = 0; i < file->count; i++) {
        const ini_entry *entry = &file->entries[i];
        if (strcmp(entry->section, section) == 0 && ini_find(file, section, key) == NULL) {
            return INI_FAIL_SECTION(entry, "[%s] needs '%s'", section, key);
        }
    }
    return true;
}

static bool read_ticket(const ini_file *file, pqb_policy *policy) {
    const ini_entry *entry = ini_find(file, "ticket", "wakes");
    double count = PQB_POLICY_TICKET_WAKES;
    if (entry == NULL || !ini_number(entry, &count_kind, &count)) {
        return entry == NULL;
    }
    if ((uint32_t)count == PQB_POLICY_TICKET_WAKES) {
        return true;
    }
    AUTO_TEXT ending = text_format(" #%u", (unsigned)count);
    const size_t room = sizeof policy->name - 1 - strlen(ending);
    const size_t length = strlen(policy->name);
    if (length > room) {
        return INI_FAIL(entry,
                        "a bundle keeps this number with the policy's name, which may then have at "
                        "most %zu characters",
                        room);
    }
    memcpy(policy->name + length, ending, strlen(ending) + 1);
    return true;
}

static const char *band_mode(const void *band) {
    return mode_name(((const pqb_band *)band)->mode);
}

/* Words a conflict between two entries. */
static bool fail_conflict(const pqb_finding *finding, const ini_entry *entry,
                          const ini_entry *other) {
    switch (finding->flaw) {
    case PQB_FLAW_BAND_ORDER:
        return INI_FAIL(entry, "this band starts at the same battery level as the one on line %u",
                        other->line);
    case PQB_FLAW_UNDER_FLOOR:
        return INI_FAIL(entry, "%s is under this table's floor, which is %s (line %u)",
                        band_mode(finding->field), band_mode(finding->other), other->line);
    case PQB_FLAW_BATTERY:
        return INI_FAIL(entry, "a fuller battery would get %s, which is weaker than %s (line %u)",
                        band_mode(finding->field), band_mode(finding->other), other->line);
    case PQB_FLAW_THREAT:
        return INI_FAIL(entry,
                        "a higher threat would get a weaker mode: at %u %% battery [%s] has %s, "
                        "but [%s] has %s (line %u)",
                        ((const pqb_band *)finding->other)->battery, entry->section,
                        band_mode(finding->field), other->section, band_mode(finding->other),
                        other->line);
    case PQB_FLAW_SEALED:
        return INI_FAIL(entry, "sealed is forbidden by allow_sealed (line %u)", other->line);
    default:
        return INI_FAIL(entry,
                        "%s is more than burst, which is all that the bucket holds (line %u)",
                        entry->key, other->line);
    }
}

/* Applies the device's own rules. The defaults break none, so every flaw has an entry behind it. */
static bool check_rules(policy_draft *draft) {
    pqb_finding finding;
    if (pqb_policy_check(&draft->policy, &finding)) {
        return true;
    }
    const ini_entry *entry = *draft_origin(draft, finding.field);
    if (finding.other != NULL) {
        return fail_conflict(&finding, entry, *draft_origin(draft, finding.other));
    }
    if (finding.flaw == PQB_FLAW_SEALED_AUDIT) {
        return INI_FAIL(entry, "an audit verifies a signature, so its mode cannot be sealed");
    }
    return finding.field == draft->policy.name
               ? INI_FAIL(entry, NAME_RULE)
               : INI_FAIL(entry, "%s: '%s' is out of range", entry->key, entry->value);
}

/* The threshold that could keep a device from the very update that would lower it; or NULL. */
static const uint8_t *stranding_level(const pqb_policy *policy) {
    if (policy->install_battery > POLICY_MAX_UPDATE_BATTERY) {
        return &policy->install_battery;
    }
    return policy->checkin_battery > POLICY_MAX_UPDATE_BATTERY ? &policy->checkin_battery : NULL;
}

bool policy_check_correctable(const char *where, const pqb_policy *policy) {
    const uint8_t *level = stranding_level(policy);
    return level == NULL ||
           FAIL(ERROR_INPUT,
                "%s: %s = %u %% would strand devices: one whose battery stays under that takes no "
                "update, not even a better policy; use a policy with at most %d %%",
                where, level == &policy->install_battery ? "install_from" : "checkin_from", *level,
                POLICY_MAX_UPDATE_BATTERY);
}

static bool check_correctable(policy_draft *draft) {
    const uint8_t *level = stranding_level(&draft->policy);
    if (level == NULL) {
        return true;
    }
    const ini_entry *entry = *draft_origin(draft, level);
    AUTO_TEXT where = text_format("%s:%u", entry->path, entry->line);
    return policy_check_correctable(where, &draft->policy);
}

static bool read_file(const char *path, bool for_devices, pqb_policy *policy) {
    AUTO_INI file = {0};
    policy_draft draft = {.policy = defaults};
    if (!ini_read(path, &file) || !ini_check_format(&file, "policy", FORMAT)) {
        return false;
    }
    for (size_t i = 0; i < file.count; i++) {
        if (!read_entry(&draft, &file.entries[i])) {
            return false;
        }
    }
    if (!require(&file, "audit", "every") || !require(&file, "budget", "rate") ||
        !require(&file, "budget", "burst") || !require(&file, "budget", "start") ||
        !draft_finish_tables(&draft, path) || !check_rules(&draft) ||
        !read_ticket(&file, &draft.policy) || (for_devices && !check_correctable(&draft))) {
        return false;
    }
    *policy = draft.policy;
    return true;
}

char *policy_shipped_path(const char *name) {
    AUTO_TEXT relative = text_format("policies/%s.ini", name);
    for (char *c = relative; *c != '\0'; c++) {
        *c = (char)tolower((unsigned char)*c);
    }
    char *path = file_shipped(relative);
    if (strchr(name, '/') != NULL || !file_exists(path)) {
        text_free(&path);
    }
    return path;
}

static bool load(const char *name_or_path, bool for_devices, pqb_policy *policy) {
    const char *name = name_or_path != NULL ? name_or_path : "default";
    AUTO_TEXT shipped = policy_shipped_path(name);
    if (shipped == NULL && !file_exists(name)) {
        return FAIL(ERROR_INPUT, "%s: no such file, and not a shipped policy (" POLICY_SHIPPED ")",
                    name);
    }
    return read_file(shipped != NULL ? shipped : name, for_devices, policy);
}

bool policy_load(const char *name_or_path, pqb_policy *policy) {
    return load(name_or_path, false, policy);
}

bool policy_load_for_devices(const char *name_or_path, pqb_policy *policy) {
    return load(name_or_path, true, policy);
}
