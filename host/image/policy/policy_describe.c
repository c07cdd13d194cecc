#include "host/image/policy/policy_describe.h"

#include <inttypes.h>
#include <string.h>

#include "host/base/names.h"
#include "host/base/table.h"

const char *policy_wake_name(unsigned wake) {
    return wake == PQB_WAKE_WARM ? "warm" : "cold";
}

policy_title policy_name(const pqb_policy *policy) {
    policy_title title = {{0}};
    memcpy(title.text, policy->name, pqb_policy_name_length(policy));
    return title;
}

static json_t *table_json(const pqb_band *table) {
    json_t *bands = json_array();
    for (const pqb_band *band = table; band <= pqb_policy_band(table, 0); band++) {
        json_array_append_new(
            bands, json_pack("{si ss}", "from", band->battery, "mode", mode_name(band->mode)));
    }
    return bands;
}

static json_t *audit_json(const pqb_policy *policy) {
    if (policy->audit_interval == 0) {
        return json_null();
    }
    return json_pack("{sI ss si}", "every", (json_int_t)policy->audit_interval, "mode",
                     mode_name(policy->audit_mode), "from", policy->audit_battery);
}

static json_t *budget_json(const pqb_policy *policy) {
    if (policy->budget_unit == PQB_BUDGET_UNLIMITED) {
        return json_null();
    }
    return json_pack("{ss sI sI sI}", "unit",
                     policy->budget_unit == PQB_BUDGET_PERCENT ? "percent" : "microjoules", "rate",
                     (json_int_t)policy->budget_rate, "burst", (json_int_t)policy->budget_burst,
                     "start", (json_int_t)policy->budget_start);
}

json_t *policy_json(const pqb_policy *policy) {
    json_t *tables = json_object();
    for (unsigned threat = 0; threat < PQB_THREAT_COUNT; threat++) {
        json_object_set_new(tables, threat_name(threat),
                            json_pack("{so so}", "cold",
                                      table_json(policy->tables[threat][PQB_WAKE_COLD]), "warm",
                                      table_json(policy->tables[threat][PQB_WAKE_WARM])));
    }
    return json_pack("{ss so sb si so so s{si} s{si si si si}}", "name", policy_name(policy).text,
                     "tables", tables, "allow_sealed", policy->allow_sealed, "hysteresis",
                     policy->hysteresis, "audit", audit_json(policy), "budget", budget_json(policy),
                     "ticket", "wakes", (int)pqb_policy_ticket_wakes(policy), "update",
                     "install_from", policy->install_battery, "checkin_from",
                     policy->checkin_battery, "trial_wakes", policy->trial_wakes, "watchdog",
                     policy->watchdog_seconds);
}

static void describe_table(const pqb_band *table, unsigned threat, const char *wake,
                           text_table *rows) {
    int top = 100;
    for (const pqb_band *band = table; top >= 0; band++) {
        table_cell(rows, "%s", band == table ? threat_name(threat) : "");
        table_cell(rows, "%s", band == table ? wake : "");
        table_cell(rows, "%3d-%3d %%", band->battery, top);
        table_cell(rows, "%s%s", mode_name(band->mode), band->battery == 0 ? " (floor)" : "");
        top = band->battery - 1;
    }
}

static void describe_settings(const pqb_policy *policy, buffer *text) {
    buffer_printf(text, "Sealed      %s\n", policy->allow_sealed != 0 ? "allowed" : "forbidden");
    buffer_printf(text, "Hysteresis  %u %%\n", policy->hysteresis);
    if (policy->audit_interval == 0) {
        buffer_printf(text, "Audit       none\n");
    } else {
        buffer_printf(text, "Audit       %s every %" PRIu32 " warm wakes, from %u %%\n",
                      mode_name(policy->audit_mode), policy->audit_interval, policy->audit_battery);
    }
    if (policy->budget_unit == PQB_BUDGET_UNLIMITED) {
        buffer_printf(text, "Budget      unlimited\n");
    } else {
        const bool is_percent = policy->budget_unit == PQB_BUDGET_PERCENT;
        const char *unit = is_percent ? "%" : "uJ";
        buffer_printf(
            text, "Budget      rate %" PRIu32 " %s, burst %" PRIu32 " %s, start %" PRIu32 " %s%s\n",
            policy->budget_rate, unit, policy->budget_burst, unit, policy->budget_start, unit,
            is_percent ? " of one pqc boot" : "");
    }
    if (pqb_policy_ticket_wakes(policy) == 0 || pqb_policy_sealed_below(policy) == 0) {
        buffer_printf(text, "Ticket      none, so no wake program runs\n");
    } else {
        buffer_printf(text, "Ticket      at most %" PRIu32 " wakes into a wake program\n",
                      pqb_policy_ticket_wakes(policy));
    }
    buffer_printf(text, "Updates     install from %u %%, check in from %u %%\n",
                  policy->install_battery, policy->checkin_battery);
    buffer_printf(text, "Trial       at most %u wakes, under a watchdog of %u s\n",
                  policy->trial_wakes, policy->watchdog_seconds);
}

void policy_describe(const pqb_policy *policy, buffer *text) {
    AUTO_TABLE rows = table_new(0, "Threat\tWake\tBattery\tMode");
    for (unsigned threat = 0; threat < PQB_THREAT_COUNT; threat++) {
        const pqb_band *cold = policy->tables[threat][PQB_WAKE_COLD];
        const pqb_band *warm = policy->tables[threat][PQB_WAKE_WARM];
        if (memcmp(cold, warm, PQB_POLICY_BANDS * sizeof *cold) == 0) {
            describe_table(cold, threat, "any", &rows);
        } else {
            describe_table(cold, threat, "cold", &rows);
            describe_table(warm, threat, "warm", &rows);
        }
    }
    table_append(&rows, text);
    buffer_printf(text, "\n");
    describe_settings(policy, text);
}
