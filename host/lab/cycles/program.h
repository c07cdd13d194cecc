/* A linked RV32 program, as it lies in memory once it has started. */
#ifndef PQB_HOST_LAB_CYCLES_PROGRAM_H
#define PQB_HOST_LAB_CYCLES_PROGRAM_H

#include <libelf.h>

#include "host/base/buffer.h"
#include "host/lab/cycles/trace.h"

/* Start with {0}. */
typedef struct {
    const char *path;
    buffer file;
    Elf *elf;
} program;

bool program_open(program *self, const char *path);
void program_close(program *self);
#define AUTO_PROGRAM __attribute__((cleanup(program_close))) program

/* Appends a trace_range for each segment, at its run-time address. */
bool program_segments(const program *self, buffer *ranges);

/* The address and size of a symbol, which may be static. */
bool program_symbol(const program *self, const char *name, trace_range *symbol);

#endif
