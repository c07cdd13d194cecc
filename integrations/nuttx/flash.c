/* The slots and the data partitions as MTD devices, over pqboot/app_flash.h. */
#include <nuttx/config.h>

#include <errno.h>
#include <inttypes.h>
#include <nuttx/fs/fs.h>
#include <nuttx/mtd/mtd.h>
#include <nuttx/mutex.h>
#include <nuttx/syslog/syslog.h>
#include <stdio.h>
#include <string.h>
#include <syslog.h>

#include "pqboot/app_flash.h"
#include "pqboot/port/port.h"
#include "pqboot_rtos.h"

#ifdef CONFIG_BOOT_MCUBOOT
#define PRIMARY_PATH CONFIG_MCUBOOT_PRIMARY_SLOT_PATH
#define SECONDARY_PATH CONFIG_MCUBOOT_SECONDARY_SLOT_PATH
#else
#define PRIMARY_PATH "/dev/ota0"
#define SECONDARY_PATH "/dev/ota1"
#endif

typedef struct {
    struct mtd_dev_s mtd; /* first, so that NuttX's pointer to it is ours too */
    pqb_region region;
    uint32_t block_size;
} device;

typedef enum {
    READ,
    WRITE,
    ERASE,
} operation;

static mutex_t lock = NXMUTEX_INITIALIZER;

#ifdef CONFIG_PQBOOT_RESTART_TO_STAGE
static void announce_restart(void) {
    syslog(LOG_WARNING, "pqboot: restarting to unlock the secondary slot\n");
    syslog_flush();
}
#else
#define announce_restart NULL
#endif

/* On `count` units from the `first`. NuttX's MCUboot agent ignores errors, so they are logged. */
static ssize_t operate(struct mtd_dev_s *mtd, operation what, uint32_t unit, off_t first,
                       size_t count, void *bytes) {
    const pqb_region region = ((const device *)mtd)->region;
    const uint32_t units = region.size / unit;
    if (first < 0 || count > units || first > units - count) {
        return -EINVAL;
    }
    const uint32_t offset = region.offset + first * unit;
    const uint32_t size = count * unit;
    nxmutex_lock(&lock);
    const pqb_err result = what == READ ? pqb_app_flash_read(offset, bytes, size)
                           : what == WRITE
                               ? pqb_rtos_flash_write(offset, bytes, size, announce_restart)
                               : pqb_app_flash_erase(offset, size);
    nxmutex_unlock(&lock);
    if (result != PQB_OK) {
        syslog(LOG_ERR, "pqboot: flash at 0x%" PRIx32 ": %s\n", offset, pqb_rtos_reason(result));
        return pqb_rtos_errno(result);
    }
    return count;
}

static int erase_sectors(struct mtd_dev_s *mtd, off_t first, size_t count) {
    return operate(mtd, ERASE, pqb_app_flash_layout()->sector_size, first, count, NULL);
}

static ssize_t read_blocks(struct mtd_dev_s *mtd, off_t first, size_t count, uint8_t *out) {
    return operate(mtd, READ, ((const device *)mtd)->block_size, first, count, out);
}

static ssize_t write_blocks(struct mtd_dev_s *mtd, off_t first, size_t count, const uint8_t *data) {
    return operate(mtd, WRITE, ((const device *)mtd)->block_size, first, count, (void *)data);
}

static ssize_t read_bytes(struct mtd_dev_s *mtd, off_t offset, size_t size, uint8_t *out) {
    return operate(mtd, READ, 1, offset, size, out);
}

static int control(struct mtd_dev_s *mtd, int command, unsigned long argument) {
    const device *self = (const device *)mtd;
    const pqb_layout *layout = pqb_app_flash_layout();
    const uint32_t sectors = self->region.size / layout->sector_size;
    switch (command) {
    case MTDIOC_GEOMETRY:
        *(struct mtd_geometry_s *)argument =
            (struct mtd_geometry_s){.blocksize = self->block_size,
                                    .erasesize = layout->sector_size,
                                    .neraseblocks = sectors};
        return OK;
    case BIOC_PARTINFO:
        *(struct partition_info_s *)argument =
            (struct partition_info_s){.numsectors = self->region.size / self->block_size,
                                      .sectorsize = self->block_size,
                                      .startsector = self->region.offset / self->block_size};
        return OK;
    case MTDIOC_ERASESTATE:
        *(uint8_t *)argument = layout->erased;
        return OK;
    case MTDIOC_BULKERASE: {
        const int result = erase_sectors(mtd, 0, sectors);
        return result < 0 ? result : OK;
    }
    default:
        return -ENOTTY;
    }
}

static int add(device *self, const char *path, pqb_region region, uint32_t block_size) {
    *self = (device){.mtd = {.erase = erase_sectors,
                             .bread = read_blocks,
                             .bwrite = write_blocks,
                             .read = read_bytes,
                             .ioctl = control,
                             .name = "pqboot"},
                     .region = region,
                     .block_size = block_size};
    return register_mtddriver(path, &self->mtd, 0666, NULL);
}

/* NuttX erases a sector for each block that is written to a file, so a slot's blocks are sectors.
 */
int pqb_nuttx_register_flash(void) {
    static device slots[2];
    static device partitions[PQB_MAX_PARTITIONS];
    const pqb_layout *layout = pqb_app_flash_layout();
    int result = add(&slots[0], PRIMARY_PATH, layout->primary, layout->sector_size);
    if (result == OK) {
        result = add(&slots[1], SECONDARY_PATH, layout->secondary, layout->sector_size);
    }
    for (int i = 0; result == OK && i < PQB_MAX_PARTITIONS; i++) {
        const pqb_partition *partition = &layout->partitions[i];
        char path[sizeof "/dev/" + PQB_PARTITION_NAME_SIZE];
        if (partition->region.size != 0) {
            snprintf(path, sizeof path, "/dev/%s", partition->name);
            result = add(&partitions[i], path, partition->region, PQB_MAX_WRITE_UNIT);
        }
    }
    return result;
}
