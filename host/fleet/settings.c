#include "host/fleet/settings.h"

#include <inttypes.h>

#include "host/fleet/audit.h"
#include "host/fleet/columns.h"

#define SETTINGS_COLUMNS "history_days, silence_factor, silence_least"
#define SETTINGS_FIELDS(number, bytes, s)                                                          \
    number((s).history_days), number((s).silence_factor), number((s).silence_least)

bool settings_load(fleet *self) {
    return DB_RUN(self->db, "SELECT " SETTINGS_COLUMNS " FROM settings",
                  DB_OUT(AS_OUT(SETTINGS_FIELDS, self->settings)));
}

json_t *settings_json(const fleet_settings *settings) {
    return json_pack("{sI sI sI}", "history_days", (json_int_t)settings->history_days,
                     "silence_factor", (json_int_t)settings->silence_factor, "silence_least",
                     (json_int_t)settings->silence_least);
}

static bool take(const char *what, int64_t wanted, int64_t least, int64_t most, int64_t *setting) {
    *setting = wanted != 0 ? wanted : *setting;
    return (*setting >= least && *setting <= most) ||
           FAIL(ERROR_INPUT, "%s must be from %" PRId64 " to %" PRId64, what, least, most);
}

static bool apply(fleet *self, const fleet_settings *wanted) {
    fleet_settings *now = &self->settings;
    if (!take("the days of history", wanted->history_days, 1, 36500, &now->history_days) ||
        !take("the silence factor", wanted->silence_factor, 2, 1000, &now->silence_factor) ||
        !take("the least silence, in seconds,", wanted->silence_least, 1, 365 * DAY,
              &now->silence_least)) {
        return false;
    }
    AUTO_TEXT detail = text_format("history for %" PRId64 " days; silent after %" PRId64
                                   " intervals, and at least %" PRId64 " seconds",
                                   now->history_days, now->silence_factor, now->silence_least);
    return DB_RUN(self->db, "UPDATE settings SET (" SETTINGS_COLUMNS ") = ($1, $2, $3)",
                  DB_IN(AS_IN(SETTINGS_FIELDS, *now))) &&
           audit_record(self, &(audit_entry){
                                  .action = "settings", .subject = "the fleet", .detail = detail});
}

bool fleet_configure(fleet *self, const fleet_settings *wanted) {
    return fleet_begin_change(self) && fleet_end_change(self, apply(self, wanted));
}
