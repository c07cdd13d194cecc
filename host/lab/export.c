#include "host/lab/export.h"

#include "host/base/json.h"
#include "host/base/names.h"
#include "host/image/policy/policy_describe.h"
#include "host/lab/forecast_export.h"
#include "host/lab/table.h"

enum {
    FORMAT = 1
};

static json_t *boot_json(const energy_profile *profile, const device_boot *boot) {
    static const char *const work_keys[PQB_WORK_COUNT] = {"other",   "journal", "bundle",  "image",
                                                          "ed25519", "mldsa",   "prepare", "move"};
    json_t *work = json_object();
    for (pqb_work kind = 0; kind < PQB_WORK_COUNT; kind++) {
        json_object_set_new(work, work_keys[kind],
                            json_integer((json_int_t)work_instructions(boot, kind)));
    }
    const energy_estimate estimate = device_estimate(profile, boot);
    return json_pack("{sI sI sI sI si sf sf so}", "instructions", (json_int_t)boot->instructions,
                     "flash_read", (json_int_t)boot->meter.flash_read, "flash_programmed",
                     (json_int_t)boot->meter.flash_programmed, "sectors_erased",
                     (json_int_t)boot->meter.sectors_erased, "blocks_erased",
                     boot->meter.blocks_erased, "time_ms", estimate.seconds * 1e3, "energy_mj",
                     estimate.millijoules, "work", work);
}

json_t *export_modes_json(const energy_profile *profile, const lab_modes *modes) {
    const energy_estimate rom = profile_estimate_rom(profile);
    json_t *object = json_pack("{sI s{sf sf} so}", "image_size", (json_int_t)modes->firmware.size,
                               "rom", "time_ms", rom.seconds * 1e3, "energy_mj", rom.millijoules,
                               "admission", boot_json(profile, &modes->admission));
    for (unsigned mode = 0; mode < PQB_MODE_COUNT; mode++) {
        json_object_set_new(object, mode_name(mode), boot_json(profile, &modes->boot[mode]));
    }
    json_object_set_new(object, "wake_size", json_integer(modes->firmware.wake_size));
    json_object_set_new(object, "wake",
                        modes->firmware.wake_size != 0 ? boot_json(profile, &modes->wake)
                                                       : json_null());
    return object;
}

/* A flat object, whose keys are also the CSV's columns. */
static json_t *cycle_json(const evaluation *self, size_t cycle) {
    const device_boot *boot = &self->adaptive.boots[cycle];
    const device_boot *pqc = &self->always_pqc.boots[cycle];
    const energy_estimate estimate = device_estimate(&self->profile, boot);
    json_t *row = json_pack("{sI si ss ss ss ss?}", "cycle", (json_int_t)cycle + 1, "battery",
                            boot->status.battery, "threat", threat_name(boot->status.threat),
                            "wake", policy_wake_name(boot->status.warm), "mode",
                            mode_name(boot->status.mode), "why", why_name(boot->status.why));
    json_object_update_new(
        row, json_pack("{sI sI sI sf sf sf sI sf}", "instructions", (json_int_t)boot->instructions,
                       "predicted", (json_int_t)boot->meter.predicted, "flash_read",
                       (json_int_t)boot->meter.flash_read, "time_ms", estimate.seconds * 1e3,
                       "energy_mj", estimate.millijoules, "overdraft_mj",
                       evaluation_overdraft(self, cycle), "always_pqc_instructions",
                       (json_int_t)pqc->instructions, "always_pqc_mj",
                       device_estimate(&self->profile, pqc).millijoules));
    json_object_set_new(row, "program",
                        json_string(device_ran_wake_program(boot) ? "wake" : "application"));
    return row;
}

static json_t *summary_json(const evaluation *self) {
    const evaluation_summary sum = evaluation_summarise(self);
    return json_pack("{sf sf sf sf sf sf sI sI sI sf sf sf sf}", "energy_mj", sum.adaptive.energy,
                     "always_pqc_mj", sum.always_pqc.energy, "admission_mj", sum.admission,
                     "saving", sum.saving, "saving_instructions", sum.saving_instructions,
                     "saving_with_engine", sum.saving_with_engine, "instructions",
                     (json_int_t)sum.adaptive.instructions, "always_pqc_instructions",
                     (json_int_t)sum.always_pqc.instructions, "admission_instructions",
                     (json_int_t)self->adaptive.admission.instructions, "overdraft_mj",
                     sum.overdraft, "prediction_error", sum.prediction_error, "rom_mj", sum.rom,
                     "saving_with_rom", sum.saving_with_rom);
}

json_t *export_json(const evaluation *self) {
    json_t *modes = json_array();
    json_t *cycles = json_array();
    for (size_t i = 0; i < self->scenario.count; i++) {
        json_array_append_new(modes, json_text(mode_name(self->adaptive.boots[i].status.mode)));
        json_array_append_new(cycles, cycle_json(self, i));
    }
    json_t *sweep = self->has_sweep ? json_array() : json_null();
    for (size_t i = 0; self->has_sweep && i < SWEEP_COUNT; i++) {
        json_array_append_new(sweep, export_modes_json(&self->profile, &self->sweep[i]));
    }
    json_t *object =
        json_pack("{si so ss so sI}", "format", FORMAT, "scenario", json_text(self->scenario.name),
                  "policy", policy_name(&self->policy).text, "profile",
                  json_text(self->profile.name), "image_size", (json_int_t)self->firmware.size);
    json_object_update_new(object, summary_json(self));
    json_object_update_new(
        object, json_pack("{so so so so}", "modes", modes, "cycles", cycles, "costs",
                          self->has_year ? export_modes_json(&self->profile, &self->year.modes)
                                         : json_null(),
                          "sweep", sweep));
    json_t *year = self->has_year ? forecast_json(&self->year) : json_null();
    json_object_update_new(object,
                           json_pack("{sI sO? so}", "wake_size",
                                     (json_int_t)self->firmware.wake_size, "overhead_j_per_year",
                                     json_object_get(year, "overhead_j_per_year"), "year", year));
    return object;
}

/* Every cell is a number or one of our own words, so none needs quotes. */
static void append_csv_row(json_t *row, bool headings, buffer *csv) {
    const char *separator = "";
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(row, key, value) {
        if (headings || json_is_string(value)) {
            buffer_printf(csv, "%s%s", separator, headings ? key : json_string_value(value));
        } else {
            buffer_printf(csv, "%s%.*f", separator, json_is_real(value) ? 6 : 0,
                          json_number_value(value));
        }
        separator = ",";
    }
    buffer_printf(csv, "\n");
}

void export_csv(const evaluation *self, buffer *csv) {
    for (size_t i = 0; i < self->scenario.count; i++) {
        json_t *row = cycle_json(self, i);
        if (i == 0) {
            append_csv_row(row, true, csv);
        }
        append_csv_row(row, false, csv);
        json_decref(row);
    }
}

void export_cycles_table(const evaluation *self, buffer *table) {
    buffer_printf(table, ">Cycle\t>Battery\tThreat\tWake\tMode\tWhy\t>Instructions\t>Predicted\t"
                         ">Est. ms\t>Est. mJ\n");
    for (size_t i = 0; i < self->scenario.count; i++) {
        const device_boot *boot = &self->adaptive.boots[i];
        const pqb_status *status = &boot->status;
        const bool is_wake = device_ran_wake_program(boot);
        const energy_estimate estimate = device_estimate(&self->profile, boot);
        buffer_printf(table, "%zu\t%u %%\t%s\t%s\t%s\t%s\t%s\t%s\t%.1f\t%.2f\n", i + 1,
                      status->battery, threat_name(status->threat), policy_wake_name(status->warm),
                      is_wake ? "wake program" : mode_name(status->mode), why_name(status->why),
                      figure_count(boot->instructions).text,
                      is_wake ? "-" : figure_count(boot->meter.predicted).text,
                      estimate.seconds * 1e3, estimate.millijoules);
    }
}

void export_totals_table(const evaluation *self, buffer *table) {
    const evaluation_summary sum = evaluation_summarise(self);
    buffer_printf(table, "Total\t>%s\t>Always pqc\t>Saving\n", policy_name(&self->policy).text);
    buffer_printf(table, "Estimated energy\t%.2f mJ\t%.2f mJ\t%.1f %%\n", sum.adaptive.energy,
                  sum.always_pqc.energy, 100 * sum.saving);
    if (self->profile.engine.cycles_per_byte == 0) {
        buffer_printf(table, "The same with a SHA-256 engine\t%.2f mJ\t%.2f mJ\t%.1f %%\n",
                      sum.adaptive.energy_with_engine, sum.always_pqc.energy_with_engine,
                      100 * sum.saving_with_engine);
    }
    if (sum.rom > 0) {
        buffer_printf(table, "The same with the mask ROM\t%.2f mJ\t%.2f mJ\t%.1f %%\n",
                      sum.adaptive.energy + sum.rom, sum.always_pqc.energy + sum.rom,
                      100 * sum.saving_with_rom);
    }
    buffer_printf(table, "Instructions\t%s\t%s\t%.1f %%\n",
                  figure_count(sum.adaptive.instructions).text,
                  figure_count(sum.always_pqc.instructions).text, 100 * sum.saving_instructions);
}

static void add_boot_row(const energy_profile *profile, const char *name, const device_boot *boot,
                         buffer *table) {
    const energy_estimate estimate = device_estimate(profile, boot);
    buffer_printf(table, "%s\t%s\t%s\t%.1f\t%.2f\n", name, figure_count(boot->instructions).text,
                  figure_count(boot->meter.flash_read).text, estimate.seconds * 1e3,
                  estimate.millijoules);
}

void export_modes_table(const energy_profile *profile, const lab_modes *modes, buffer *table) {
    buffer_printf(table, "Boot\t>Instructions\t>Flash bytes read\t>Est. ms\t>Est. mJ\n");
    if (modes->firmware.wake_size != 0) {
        add_boot_row(profile, "wake program only", &modes->wake, table);
    }
    for (unsigned mode = 0; mode <= PQB_MODE_COUNT; mode++) {
        add_boot_row(profile, lab_boot_name(mode), lab_boot(modes, mode), table);
    }
    const energy_estimate rom = profile_estimate_rom(profile);
    if (rom.seconds > 0) {
        buffer_printf(table, "and the mask ROM\t-\t-\t%.1f\t%.2f\n", rom.seconds * 1e3,
                      rom.millijoules);
    }
}

void export_notes(const evaluation *self, buffer *text) {
    const evaluation_summary sum = evaluation_summarise(self);
    const device_boot *admission = &self->adaptive.admission;
    const pqb_meter writes = {.flash_programmed = admission->meter.flash_programmed,
                              .sectors_erased = admission->meter.sectors_erased,
                              .blocks_erased = admission->meter.blocks_erased,
                              .block_kib = admission->meter.block_kib};
    buffer_printf(
        text,
        "Admission, once before the first cycle, took %s instructions and about %.1f mJ.\n"
        "Of that, %.1f mJ went on erasing and programming flash.\n",
        figure_count(admission->instructions).text, sum.admission,
        profile_estimate(&self->profile, 0, &writes).millijoules);
    if (self->policy.budget_unit == PQB_BUDGET_UNLIMITED) {
        buffer_printf(text, "The policy has no budget, so there is no overdraft.\n");
    } else {
        buffer_printf(text, "The overdraft, which floors forced beyond the budget, is %.2f mJ.\n",
                      sum.overdraft);
    }
    buffer_printf(text, "The device predicted each full boot's instructions to within %.1f %%.\n",
                  100 * sum.prediction_error);
    if (self->firmware.wake_size != 0) {
        buffer_printf(text, EXPORT_WAKE_CAVEAT "\n");
    }
}
