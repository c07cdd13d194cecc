/* A device of a board with no emulator and no tool of its own: plain files for a programmer. */
#ifndef PQB_HOST_PROVISION_PLAIN_H
#define PQB_HOST_PROVISION_PLAIN_H

#include "host/provision/contents.h"

enum {
    PLAIN_MOST_FILES = 4
};

typedef struct {
    const char *name; /* in the device's folder */
    uint32_t address;
    bool is_secret;
} plain_file;

/* The files of the board's devices, in the order to write them. */
size_t plain_files(const board *target, plain_file files[PLAIN_MOST_FILES]);

/* Writes them in an empty folder, and gives the device secret. */
bool plain_write_files(const char *folder, const char *name, const device_contents *contents,
                       uint8_t secret[PQB_SECRET_SIZE]);

#endif
