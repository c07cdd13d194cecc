/* Does what the update code of Zephyr and NuttX does, with MCUboot's marks spelt out. It installs
 * a later major version from a data partition. Its own minor version says how. */
#include <stddef.h>

#include "examples/console.h"
#include "integrations/rtos/pqboot_rtos.h"
#include "lib/crypto/bytes.h"
#include "pqboot/app.h"
#include "pqboot/app_data.h"
#include "pqboot/app_flash.h"

enum {
    FROM_FIRST_SECTOR,
    FROM_SECOND_SECTOR,
    WITHOUT_CONFIRMING,
};

enum {
    MAGIC_FROM_END = 16,
    IMAGE_OK_FROM_END = 24,
    HEADER_MAJOR = 20,
    PIECE = 700, /* more than a monitor's call takes, and no divisor of a sector */
};

static const uint32_t magic[] = {0xF395C277, 0x7FEFD260, 0x0F505235, 0x8079B62C};
static const uint8_t flag[] = {0x01, 0xFF, 0xFF, 0xFF};

static bool did(const char *step, pqb_err result) {
    print(step);
    print(": ");
    print(result == PQB_OK ? "ok" : pqb_rtos_reason(result));
    print("\n");
    return result == PQB_OK;
}

static void announce(void) {
    print("restarting to unlock\n");
}

static uint32_t end_of(pqb_region slot) {
    return slot.offset + slot.size;
}

static bool is_confirmed(pqb_region primary) {
    uint32_t seen[4];
    uint8_t image_ok = 0;
    return pqb_app_flash_read(end_of(primary) - MAGIC_FROM_END, seen, sizeof seen) == PQB_OK &&
           pqb_app_flash_read(end_of(primary) - IMAGE_OK_FROM_END, &image_ok, 1) == PQB_OK &&
           (pqb_equal(seen, magic, sizeof magic) != PQB_VALID || image_ok == flag[0]);
}

/* It erases nothing, and counts on the erase after the last confirmation. */
static pqb_err stage(pqb_region from, uint32_t to) {
    static uint8_t piece[PIECE];
    pqb_err result = PQB_OK;
    for (uint32_t done = 0; result == PQB_OK && done + PIECE <= from.size; done += PIECE) {
        result = pqb_app_flash_read(from.offset + done, piece, PIECE);
        if (result == PQB_OK) {
            result = pqb_rtos_flash_write(to + done, piece, PIECE, announce);
        }
    }
    return result;
}

static const pqb_partition *find_update(void) {
    static const char *const names[] = {"first", "second"};
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
        const pqb_partition *partition = pqb_app_data_find(names[i]);
        uint8_t major = 0;
        if (pqb_app_data_read(partition, HEADER_MAJOR, &major, 1) == PQB_OK &&
            major > pqb_app_status()->version.major) {
            return partition;
        }
    }
    return NULL;
}

int main(void) {
    const pqb_layout *layout = pqb_app_flash_layout();
    const pqb_region slot = layout->secondary;
    const uint8_t manner = pqb_app_status()->version.minor;
    if (!is_confirmed(layout->primary)) {
        if (manner != WITHOUT_CONFIRMING) {
            did("confirm", pqb_app_flash_write(end_of(layout->primary) - IMAGE_OK_FROM_END, flag,
                                               sizeof flag));
        }
        did("erase", pqb_app_flash_erase(slot.offset, slot.size));
        print(pqb_app_status()->watchdog_seconds != 0 ? "watched\n" : "not watched\n");
    }
    const pqb_partition *update = find_update();
    const uint32_t start = slot.offset + (manner == FROM_SECOND_SECTOR ? layout->sector_size : 0);
    if (update != NULL && did("stage", stage(update->region, start)) &&
        did("request", pqb_app_flash_write(end_of(slot) - MAGIC_FROM_END, magic, sizeof magic))) {
        pqb_app_restart();
    }
    return 0;
}
