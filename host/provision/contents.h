/* What the factory puts in a device, and the files of the device's folder. */
#ifndef PQB_HOST_PROVISION_CONTENTS_H
#define PQB_HOST_PROVISION_CONTENTS_H

#include <sys/types.h>

#include "host/base/buffer.h"
#include "host/image/board/board.h"
#include "lib/crypto/source.h"
#include "lib/format/harness.h"

#define DEVICE_FLASH "flash.img"
#define DEVICE_FUSES "fuses.img"
#define DEVICE_RAM "ram.bin"
#define DEVICE_RATCHET "ratchet.img"
#define DEVICE_ROM "rom.img"

typedef struct {
    const board *board;
    const char *board_folder; /* which holds its bootloader */
    pqb_root_key roots[PQB_ROOT_COUNT];
    pqb_source bundle; /* the bundle itself, without a container; mapped */
    pqb_source image;  /* the signed image; mapped */
    pqb_handoff handoff;
    bool development; /* no fuse protects its secret */
    esp_options esp;
    const char *serial; /* for its identity, or NULL */
} device_contents;

/* Reads the board's bootloader into an empty buffer, and gives it the board's layout. */
bool contents_read_bootloader(const device_contents *contents, size_t limit, buffer *code);

/* Writes the bundle, the image, the first journal record and the ratchet's first value in `flash`,
 * which is erased and reaches to the layout's end. `name` is the device's, for messages. */
bool contents_write_flash(const device_contents *contents, const char *name,
                          const uint8_t secret[PQB_SECRET_SIZE], uint8_t *flash);

/* For a flash that is only an image of the device's, and may be kept: moves the ratchet's sectors
 * out of it, to a file of their own in `folder`. Whoever keeps that file can undo P7. */
bool contents_split_ratchet(const board *target, const char *folder, uint8_t *flash);

/* Fills in what the fuses hold, with a new secret. */
bool contents_make_fuses(const device_contents *contents, const char *name, pqb_identity *fuses);

bool device_file_create(const char *folder, const char *name, const buffer *bytes, mode_t mode);

/* Drivers over flash that lies in memory. They use `flash`, so it must not move. */
void memory_flash_open(pqb_flash *flash, uint8_t *bytes, const pqb_layout *layout);

#endif
