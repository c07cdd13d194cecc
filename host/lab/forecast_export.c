#include "host/lab/forecast_export.h"

#include <math.h>

#include "host/base/json.h"
#include "host/image/policy/policy_describe.h"
#include "host/lab/export.h"
#include "host/lab/table.h"
#include "host/provision/energy/units.h"

typedef struct {
    const char *key;
    const char *title;
} term;

static const term drains[DRAIN_COUNT] = {
    [DRAIN_WAKE_CHECKS] = {"wake_checks", "Wake program's checks"},
    [DRAIN_BOOTS] = {"boots", "Full boots"},
    [DRAIN_AUDITS] = {"audits", "Audits"},
    [DRAIN_SHORT_CHECKINS] = {"short_checkins", "Short check-ins"},
    [DRAIN_FULL_CHECKINS] = {"full_checkins", "Full check-ins"},
    [DRAIN_RESTARTS] = {"restarts", "Restarts"},
    [DRAIN_DOWNLOADS] = {"downloads", "Updates: radio"},
    [DRAIN_STAGING] = {"staging", "Updates: staging"},
    [DRAIN_INSTALLS] = {"installs", "Updates: installs"},
    [DRAIN_ROM] = {"rom", "Mask ROM"},
    [DRAIN_APPLICATION] = {"application", "Application"},
    [DRAIN_RADIO] = {"radio", "Application's radio"},
    [DRAIN_SLEEP] = {"sleep", "Sleep"},
    [DRAIN_SELF_DISCHARGE] = {"self_discharge", "Self-discharge"},
};

static const term events[EVENT_COUNT] = {
    [EVENT_SHORT_CHECKIN] = {"short_checkin", "Short check-in"},
    [EVENT_FULL_CHECKIN] = {"full_checkin", "Full check-in"},
    [EVENT_FIRST_CHECKIN] = {"first_checkin", "Check-in after a cold boot"},
    [EVENT_UPDATE] = {"update", "Update, with its check-ins"},
};

const char *drain_title(projection_drain drain) {
    return drains[drain].title;
}

static bool was_measured(const projection_event *event) {
    return event->sent > 0;
}

static double event_millijoules(const projection_event *event) {
    return event->bootloader.millijoules + event->client.millijoules + event->radio.millijoules;
}

static json_t *event_json(const projection_event *event) {
    if (!was_measured(event)) {
        return json_null();
    }
    return json_pack("{sI sI sI sf sf sf sf sf}", "instructions", llround(event->instructions),
                     "radio_sent", llround(event->sent), "radio_received", llround(event->received),
                     "restarts", event->restarts, "bootloader_mj", event->bootloader.millijoules,
                     "client_mj", event->client.millijoules, "radio_mj", event->radio.millijoules,
                     "energy_mj", event_millijoules(event));
}

/* Over the life, audits are among the boots. */
static json_t *drained_json(const projection *result) {
    json_t *object = json_object();
    for (size_t i = 0; i < DRAIN_COUNT; i++) {
        const double audits = i == DRAIN_BOOTS ? result->drained[DRAIN_AUDITS] : 0;
        if (i != DRAIN_AUDITS) {
            json_object_set_new(object, drains[i].key, json_real(result->drained[i] + audits));
        }
    }
    return object;
}

static json_t *projection_json(const projection *result) {
    json_t *modes = json_object();
    json_t *counts = json_object();
    json_t *year = json_object();
    for (unsigned mode = 0; mode < PQB_MODE_COUNT; mode++) {
        json_object_set_new(modes, mode_name(mode), json_integer((json_int_t)result->modes[mode]));
    }
    for (size_t i = 0; i < EVENT_COUNT; i++) {
        json_object_set_new(counts, events[i].key, json_integer((json_int_t)result->events[i]));
    }
    for (size_t i = 0; i < DRAIN_COUNT; i++) {
        json_object_set_new(year, drains[i].key, json_real(result->year[i] / 1e3));
    }
    return json_pack("{sf so sf sf sI sI so so so sf}", "overhead_j_per_year",
                     projection_year(result, DRAIN_ROM) / 1e3, "year_j", year, "life_days",
                     result->life / SECONDS_A_DAY, "battery_at_horizon",
                     100 * result->left_at_horizon, "wakes", (json_int_t)result->wakes,
                     "wake_programs", (json_int_t)result->wake_programs, "modes", modes, "events",
                     counts, "drained_mj", drained_json(result), "overdraft_mj", result->overdraft);
}

json_t *forecast_json(const forecast *self) {
    json_t *object = json_pack("{ss so}", "policy", policy_name(self->policy).text, "profile",
                               json_text(self->profile->name));
    json_t *costs = export_modes_json(self->profile, &self->modes);
    for (size_t i = 0; i < EVENT_COUNT; i++) {
        json_object_set_new(costs, events[i].key, event_json(&self->costs.events[i]));
    }
    json_object_update_new(object, projection_json(&self->ours));
    json_object_set_new(object, "always_pqc", projection_json(&self->always_pqc));
    json_object_set_new(object, "costs", costs);
    return object;
}

static void add_joules(const char *title, double ours, double pqc, buffer *table) {
    if (ours > 0 || pqc > 0) {
        buffer_printf(table, "%s\t%.1f J\t%.1f J\n", title, ours / 1e3, pqc / 1e3);
    }
}

void forecast_year_table(const forecast *self, buffer *table) {
    const projection *ours = &self->ours;
    const projection *pqc = &self->always_pqc;
    buffer_printf(table, "A year\t>%s\t>Always pqc\n", policy_name(self->policy).text);
    for (projection_drain i = 0; i < DRAIN_COUNT; i++) {
        if (i == DRAIN_ROM) {
            add_joules("pqboot in all", projection_year(ours, i), projection_year(pqc, i), table);
        }
        add_joules(drains[i].title, ours->year[i], pqc->year[i], table);
    }
    add_joules("Everything", projection_year(ours, DRAIN_COUNT), projection_year(pqc, DRAIN_COUNT),
               table);
}

static void add_counts(const char *title, uint64_t ours, uint64_t pqc, buffer *table) {
    if (ours != 0 || pqc != 0) {
        buffer_printf(table, "%s\t%s\t%s\n", title, figure_count(ours).text,
                      figure_count(pqc).text);
    }
}

void forecast_life_table(const forecast *self, buffer *table) {
    const projection *ours = &self->ours;
    const projection *pqc = &self->always_pqc;
    buffer_printf(table, "The cell's life\t>%s\t>Always pqc\nBattery life\t%.1f days\t%.1f days\n",
                  policy_name(self->policy).text, ours->life / SECONDS_A_DAY,
                  pqc->life / SECONDS_A_DAY);
    buffer_printf(table, "Battery after %g days\t%.1f %%\t%.1f %%\n",
                  self->usage.horizon / SECONDS_A_DAY, 100 * ours->left_at_horizon,
                  100 * pqc->left_at_horizon);
    add_counts("Wakes into the wake program", ours->wake_programs, pqc->wake_programs, table);
    for (unsigned mode = 0; mode < PQB_MODE_COUNT; mode++) {
        AUTO_TEXT title = text_format("Full boots in %s", mode_name(mode));
        add_counts(title, ours->modes[mode], pqc->modes[mode], table);
    }
    for (size_t i = 0; i < EVENT_COUNT; i++) {
        add_counts(events[i].title, ours->events[i], pqc->events[i], table);
    }
    add_joules("Overdraft", ours->overdraft, pqc->overdraft, table);
}

void forecast_events_table(const forecast *self, buffer *table) {
    for (size_t i = 0; i < EVENT_COUNT; i++) {
        const projection_event *event = &self->costs.events[i];
        if (!was_measured(event)) {
            continue;
        }
        if (table->size == 0) {
            buffer_printf(table,
                          "Beyond its boots\t>Instructions\t>Radio bytes\t>Restarts\t>Est. mJ\n");
        }
        buffer_printf(table, "%s\t%s\t%s\t%.2g\t%.2f\n", events[i].title,
                      figure_count((uint64_t)llround(event->instructions)).text,
                      figure_count((uint64_t)llround(event->sent + event->received)).text,
                      event->restarts, event_millijoules(event));
    }
}

char *forecast_product(const forecast *self) {
    const lab_firmware *firmware = &self->modes.firmware;
    const projection_usage *usage = &self->usage;
    AUTO_BUFFER text = {0};
    buffer_printf(&text, "%s of firmware", figure_bytes(firmware->size).text);
    if (firmware->wake_size != 0) {
        buffer_printf(&text, ", a wake program of %s", figure_bytes(firmware->wake_size).text);
    }
    buffer_printf(&text, ", a %swake every %g s", usage->always_cold ? "cold " : "",
                  usage->interval);
    if (usage->checkin_every != 0) {
        buffer_printf(&text, ", a check-in every %u", usage->checkin_every);
        buffer_printf(&text, usage->checkin_every == 1 ? " wake" : " wakes");
    }
    if (usage->updates > 0) {
        buffer_printf(&text, ", %g update%s a year", usage->updates,
                      usage->updates == 1 ? "" : "s");
    }
    if (usage->threat != PQB_THREAT_LOW) {
        buffer_printf(&text, ", threat %s", threat_name(usage->threat));
    }
    return text_format("%s", (const char *)text.data);
}
