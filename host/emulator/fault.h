/* What an emulated device left of a fault, and how it is told. */
#ifndef PQB_HOST_EMULATOR_FAULT_H
#define PQB_HOST_EMULATOR_FAULT_H

#include <jansson.h>

#include "host/base/buffer.h"
#include "lib/format/harness.h"

typedef enum {
    FAULT_NONE,
    FAULT_UNKNOWN, /* the program leaves no notes, or the bootloader stopped itself */
    FAULT_TRAP,
    FAULT_CALL, /* of pqb_app_fault, with no trap behind it */
} fault_kind;

/* The names are empty, and the line is 0, unless an ELF file gave them. */
typedef struct {
    uint64_t address;
    char function[256];
    char file[512];
    int line;
} code_location;

typedef struct {
    fault_kind kind;
    uint64_t mcause;
    uint64_t mtval;
    code_location at;     /* the instruction that trapped */
    code_location caller; /* a return address, where `at` is missing or is no code; or 0 */
} device_fault;

device_fault fault_from_notes(const harness_fault_notes *notes);

/* A few lines of text, and a JSON object. For FAULT_NONE, nothing and null. */
void fault_text(const device_fault *fault, buffer *text);
json_t *fault_json(const device_fault *fault);

#endif
