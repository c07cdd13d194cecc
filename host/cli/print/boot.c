#include "host/cli/print/boot.h"

#include <inttypes.h>

#include "host/base/names.h"
#include "host/cli/output.h"
#include "host/image/board/board.h"

static const char *const endings[] = {
    [DEVICE_POWERED_OFF] = "power-off", [DEVICE_ASLEEP] = "sleep",
    [DEVICE_RESET] = "reset",           [DEVICE_REFUSED] = "refused",
    [DEVICE_POWER_CUT] = "power-cut",   [DEVICE_TIMED_OUT] = "timeout",
};

/* Whether the bootloader got as far as leaving its report. */
static bool reported(const device_boot *boot) {
    return boot->instructions != 0;
}

typedef struct {
    const char *name;
    const char *explanation;
} reason;

/* What failed in this boot, if anything did, or else what chose its mode. */
static reason reason_of(const device_boot *boot) {
    const pqb_status *status = &boot->status;
    if (status->failure != PQB_NO_FAILURE) {
        return (reason){reason_name(status->failure), reason_explanation(status->failure)};
    }
    if (!reported(boot)) {
        return (reason){endings[boot->ending], "the bootloader did not finish"};
    }
    if (status->mode == PQB_MODE_NONE) {
        return (reason){"admission", "the bundle and all three signatures were checked"};
    }
    return (reason){why_name(status->why), why_explanation(status->why)};
}

static json_t *number_if(bool applies, uint64_t value) {
    return applies ? json_integer((json_int_t)value) : json_null();
}

static json_t *real_if(bool applies, double value) {
    return applies ? json_real(value) : json_null();
}

static json_t *name_if(bool applies, const char *name) {
    return json_text(applies ? name : NULL);
}

typedef struct {
    energy_estimate boot;
    energy_estimate radio;
    energy_estimate total;
} estimates;

static void print_json(const device_boot *boot, const char *cause, const estimates *cost) {
    const pqb_status *status = &boot->status;
    const pqb_meter *meter = &boot->meter;
    const bool known = reported(boot);
    json_t *object = json_object();
    json_object_set_new(object, "cause", json_text(cause));
    json_object_set_new(object, "booted", json_boolean(boot->booted));
    json_object_set_new(
        object, "program",
        name_if(boot->booted, device_ran_wake_program(boot) ? "wake" : "application"));
    json_object_set_new(object, "version",
                        name_if(boot->booted, version_name(status->version).text));
    json_object_set_new(object, "admission", json_boolean(status->admission));
    json_object_set_new(object, "mode", name_if(known, mode_name(status->mode)));
    json_object_set_new(object, "threat", name_if(known, threat_name(status->threat)));
    json_object_set_new(object, "instructions", number_if(known, boot->instructions));
    json_object_set_new(object, "reason", json_text(reason_of(boot).name));
    json_object_set_new(object, "explanation", json_text(reason_of(boot).explanation));
    json_object_set_new(object, "why", json_text(why_name(status->why)));
    json_object_set_new(object, "last_failure", json_text(reason_name(status->last_failure)));
    json_object_set_new(object, "update", json_text(update_name(status->update)));
    json_object_set_new(object, "trial", json_boolean(status->trial));
    json_object_set_new(object, "handoff", name_if(boot->booted, handoff_name(status->handoff)));
    json_object_set_new(object, "warm", json_boolean(status->warm));
    json_object_set_new(object, "battery", number_if(known, status->battery));
    json_object_set_new(object, "counter", number_if(known, status->counter));
    json_object_set_new(object, "epoch", number_if(known, status->epoch));
    json_object_set_new(object, "predicted_instructions",
                        number_if(meter->predicted != 0, meter->predicted));
    json_object_set_new(object, "estimated_ms", real_if(known, cost->total.seconds * 1e3));
    json_object_set_new(object, "estimated_mj", real_if(known, cost->total.millijoules));
    json_object_set_new(object, "radio_sent", json_integer((json_int_t)boot->radio.sent));
    json_object_set_new(object, "radio_received", json_integer((json_int_t)boot->radio.received));
    json_object_set_new(object, "radio_mj", json_real(cost->radio.millijoules));
    json_object_set_new(
        object, "overdraft_mj",
        real_if(boot->booted && !device_ran_wake_program(boot), (double)meter->overdraft / 1e6));
    json_object_set_new(object, "flash_read", number_if(known, meter->flash_read));
    json_object_set_new(object, "flash_operations", json_integer(boot->flash_operations));
    json_object_set_new(object, "ram", number_if(boot->ram != 0, boot->ram));
    json_object_set_new(object, "ending", json_text(endings[boot->ending]));
    json_object_set_new(object, "fault", fault_json(&boot->fault));
    output_json(object);
}

/* A bootloader from a later release may know a number that this command does not. */
static const char *or_unknown(const char *name) {
    return name != NULL ? name : "unknown";
}

static void print_text(const device_boot *boot, const char *cause, const estimates *cost) {
    const pqb_status *status = &boot->status;
    if (!reported(boot)) {
        output_text("[%s] the bootloader did not finish: %s\n", cause, endings[boot->ending]);
        return;
    }
    output_text("[%s] battery %u %%, threat %s: ", cause, status->battery,
                or_unknown(threat_name(status->threat)));
    if (boot->booted) {
        output_text("booted %s%s%s\n", device_ran_wake_program(boot) ? "the wake program of " : "",
                    version_name(status->version).text, status->trial ? " on trial" : "");
    } else {
        output_text(status->failure != PQB_NO_FAILURE ? "refused\n" : "held in recovery\n");
    }
    if (status->update != PQB_UPDATE_NONE) {
        output_text("  update  %s\n", or_unknown(update_name(status->update)));
    }
    if (status->mode != PQB_MODE_NONE) {
        output_text("  mode    %s%s (%s)\n", or_unknown(mode_name(status->mode)),
                    status->admission ? ", and admission" : "",
                    or_unknown(why_explanation(status->why)));
    } else if (status->admission) {
        output_text("  mode    admission (the bundle and all three signatures)\n");
    }
    if (status->failure != PQB_NO_FAILURE) {
        output_text("  failure %s (%s)\n", or_unknown(reason_name(status->failure)),
                    or_unknown(reason_explanation(status->failure)));
    }
    if (PQB_STATUS_HAS(status, faults) && status->faults.count != 0) {
        output_text("  faults  %u in a row%s\n", status->faults.count,
                    status->faults.paused ? ", so it sleeps before it starts again" : "");
    }
    output_text("  cost    %" PRIu64 " instructions; an estimated %.1f ms and %.2f mJ\n",
                boot->instructions, cost->boot.seconds * 1e3, cost->boot.millijoules);
    if (boot->radio.sent + boot->radio.received != 0) {
        output_text("  radio   %" PRIu64 " bytes sent, %" PRIu64
                    " received; with them, an estimated %.1f ms and %.2f mJ\n",
                    boot->radio.sent, boot->radio.received, cost->total.seconds * 1e3,
                    cost->total.millijoules);
    }
    if (boot->ram != 0) {
        output_text("  RAM     %" PRIu32 " bytes, stack included\n", boot->ram);
    }
}

void print_boot(const device_conditions *conditions, const device_boot *boot,
                const energy_profile *profile) {
    const char *cause =
        or_unknown(cause_name(reported(boot) ? boot->status.cause : conditions->inputs.cause));
    estimates cost = {.boot = device_estimate(profile, boot),
                      .radio = profile_estimate_radio(profile, boot->radio)};
    cost.total = (energy_estimate){cost.boot.seconds + cost.radio.seconds,
                                   cost.boot.millijoules + cost.radio.millijoules};
    print_text(boot, cause, &cost);
    AUTO_BUFFER fault = {0};
    fault_text(&boot->fault, &fault);
    output_text("%s", fault.size != 0 ? (const char *)fault.data : "");
    print_json(boot, cause, &cost);
}
