/* The files of a device folder, mapped so that the bootloader's own code can work on them. */
#ifndef PQB_HOST_PROVISION_FOLDER_H
#define PQB_HOST_PROVISION_FOLDER_H

#include "host/provision/contents.h"
#include "lib/format/harness.h"

#define DEVICE_MANIFEST "device.json"
#define DEVICE_STAGED "staged.img" /* what was staged, until the device admits or drops it */

/* Start with {0}. It must not move once it is open. */
typedef struct {
    const char *path;
    board board;
    int lock; /* a descriptor, or 0 */
    uint8_t *flash;
    uint8_t *fuses;
    uint8_t *ram;
    pqb_shared *shared; /* these three in `ram` */
    harness_fault_notes *fault;
    harness_hidden *hidden;
    pqb_port port; /* over `flash` and `fuses` */
} device_folder;

/* Creates an emulated device's files in an empty folder, with the flash and the fuses erased, and
 * opens them. */
bool device_folder_create(device_folder *folder, const char *path, const board *target);

/* The manifest says what a device was provisioned as. */
bool device_manifest_write(const char *folder, const board *target, pqb_handoff handoff);
bool device_manifest_read(const char *folder, board *target, pqb_handoff *handoff);

/* The board of a device. Fails if the folder is not one. */
bool device_board(const char *folder, board *target);

/* Opens a device, which no other process may have open. */
bool device_folder_open(device_folder *folder, const char *path);

/* After a reset: records the staged file as known if the device has admitted it. */
bool device_folder_settle_staged(const device_folder *folder, const pqb_status *status);

/* Waits until the files are on disk. */
bool device_folder_sync(const device_folder *folder);

void device_folder_close(device_folder *folder);
#define AUTO_DEVICE __attribute__((cleanup(device_folder_close))) device_folder

#endif
