/* Applications' ELF files, which give the function and the line of an address. */
#ifndef PQB_HOST_EMULATOR_SOURCES_H
#define PQB_HOST_EMULATOR_SOURCES_H

#include "host/base/buffer.h"
#include "host/emulator/fault.h"

/* Start with {0}. */
typedef struct {
    buffer files;
} source_maps;

bool sources_add(source_maps *self, const char *path);

/* Names the places of a fault, from the file whose program is in the device's primary slot.
 * If there are files and none is, it is false and records no failure: another build's lines would
 * mislead. */
bool sources_locate(const source_maps *self, const char *folder, device_fault *fault);

void sources_free(source_maps *self);
#define AUTO_SOURCES __attribute__((cleanup(sources_free))) source_maps

#endif
