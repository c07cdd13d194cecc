#include "host/emulator/fault.h"

#include <inttypes.h>

#include "host/base/buffer.h"
#include "host/base/json.h"
#include "host/base/names.h"

/* The values of mcause, from the RISC-V privileged specification. */
enum {
    FETCH_FAULT = 1,
    USER_ECALL = 8,
    MACHINE_ECALL = 11,
};

/* What goes before the address in mtval, for the exceptions that have one. */
static const char *const prepositions[] = {"to", "at", NULL, NULL, "from", "from", "to", "to"};

/* The top bit of a register of either width. */
static bool is_interrupt(uint64_t mcause) {
    return mcause >> 31 != 0;
}

static bool is_trap(const harness_trap *trap) {
    return trap->cause != 0 || trap->pc != 0;
}

/* An application with a handler takes these all the time, so the last one says nothing. */
static bool is_routine(const harness_trap *trap) {
    return is_interrupt(trap->cause) || trap->cause == MACHINE_ECALL;
}

static device_fault trapped(const harness_trap *trap, uint64_t caller) {
    return (device_fault){.kind = FAULT_TRAP,
                          .mcause = trap->cause,
                          .mtval = trap->value,
                          .at.address = trap->pc,
                          .caller.address = trap->cause == FETCH_FAULT ? caller : 0};
}

device_fault fault_from_notes(const harness_fault_notes *notes) {
    const bool had_handler = notes->vector != 0;
    if (is_trap(&notes->application) && !(had_handler && is_routine(&notes->application))) {
        /* A handler's call of pqb_app_fault has replaced the return address. */
        return trapped(&notes->application, had_handler ? 0 : notes->caller);
    }
    if (notes->caller != 0) {
        return (device_fault){.kind = FAULT_CALL, .caller.address = notes->caller};
    }
    /* The monitor takes a request to fault as an ecall, whatever led to it. */
    if (is_trap(&notes->bootloader) && notes->bootloader.cause != USER_ECALL) {
        return trapped(&notes->bootloader, 0);
    }
    return (device_fault){.kind = FAULT_UNKNOWN};
}

/* As in pqb_faults. */
static unsigned cause_of(const device_fault *fault) {
    if (fault->kind != FAULT_TRAP) {
        return fault->kind == FAULT_CALL ? PQB_FAULT_CALL : PQB_FAULT_UNKNOWN;
    }
    return is_interrupt(fault->mcause) ? PQB_FAULT_INTERRUPT : (uint8_t)fault->mcause;
}

static bool has_address(unsigned cause) {
    return cause < sizeof prepositions / sizeof *prepositions && prepositions[cause] != NULL;
}

static void describe_location(const char *label, const code_location *location, buffer *text) {
    buffer_printf(text, "  %-7s 0x%08" PRIx64, label, location->address);
    if (location->function[0] != '\0') {
        buffer_printf(text, " in %s", location->function);
    }
    if (location->line != 0) {
        buffer_printf(text, ", %s:%d", location->file, location->line);
    }
    buffer_printf(text, "\n");
}

void fault_text(const device_fault *fault, buffer *text) {
    if (fault->kind == FAULT_NONE) {
        return;
    }
    const unsigned why = cause_of(fault);
    buffer_printf(text, "  fault   %s", fault_cause_explanation(why));
    if (has_address(why)) {
        buffer_printf(text, " %s 0x%08" PRIx64, prepositions[why], fault->mtval);
    }
    if (fault->kind == FAULT_TRAP) {
        buffer_printf(text, " (%s, mcause 0x%" PRIx64 ")\n", fault_cause_name(why), fault->mcause);
        describe_location("at", &fault->at, text);
    } else {
        buffer_printf(text, "\n");
    }
    if (fault->caller.address != 0) {
        describe_location("from", &fault->caller, text);
    }
}

/* As text, since JSON's readers lose the low bits of a large number. */
static json_t *hex_if(bool applies, uint64_t value) {
    AUTO_TEXT text = text_format("0x%08" PRIx64, value);
    return json_text(applies ? text : NULL);
}

json_t *fault_json(const device_fault *fault) {
    if (fault->kind == FAULT_NONE) {
        return json_null();
    }
    const unsigned why = cause_of(fault);
    const bool trap = fault->kind == FAULT_TRAP;
    const code_location *location = fault->caller.address != 0 ? &fault->caller : &fault->at;
    json_t *object = json_object();
    json_object_set_new(object, "cause", json_text(fault_cause_name(why)));
    json_object_set_new(object, "mcause", hex_if(trap, fault->mcause));
    json_object_set_new(object, "pc", hex_if(trap, fault->at.address));
    json_object_set_new(object, "address", hex_if(has_address(why), fault->mtval));
    json_object_set_new(object, "caller", hex_if(location == &fault->caller, location->address));
    json_object_set_new(object, "function",
                        json_text(location->function[0] != '\0' ? location->function : NULL));
    json_object_set_new(object, "file", json_text(location->line != 0 ? location->file : NULL));
    json_object_set_new(object, "line",
                        location->line != 0 ? json_integer(location->line) : json_null());
    return object;
}
