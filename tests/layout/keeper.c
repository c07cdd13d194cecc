/* Uses the partitions "boot-log" and "scratch", and looks for the edges of what it may touch.
 * It prints a line for each check that fails, and then how often it has started. */
#include <stddef.h>

#include "arch/riscv/csr.h"
#include "client/monitor.h"
#include "examples/attempt.h"
#include "examples/console.h"
#include "pqboot/app.h"
#include "pqboot/app_data.h"

#define CHECK(condition) check(condition, #condition)

enum {
    SECTOR = 4096,
    LENGTH = 1500, /* more than one call of the monitor moves */
    ACROSS = SECTOR - 700,
};

static void check(bool holds, const char *text) {
    if (!holds) {
        print("FAILED: ");
        print(text);
        print("\n");
    }
}

static uint32_t count_this_start(const pqb_partition *log) {
    uint32_t count = 0;
    uint32_t word = 0;
    while (pqb_app_data_read(log, 4 * count, &word, 4) == PQB_OK && word != UINT32_MAX) {
        count++;
    }
    CHECK(pqb_app_data_write(log, 4 * count, "boot", 4) == PQB_OK);
    return count + 1;
}

static void use(const pqb_partition *scratch) {
    static _Alignas(4) uint8_t written[LENGTH + 1];
    static uint8_t read[LENGTH];
    const uint32_t size = scratch->region.size;
    for (uint32_t i = 0; i <= LENGTH; i++) {
        written[i] = (uint8_t)(i % 251);
    }
    CHECK(pqb_app_data_erase(scratch, 0, size) == PQB_OK);
    CHECK(pqb_app_data_write(scratch, ACROSS, written + 1, LENGTH) == PQB_OK);
    CHECK(pqb_app_data_write(scratch, ACROSS, "\0\0\0", 4) == PQB_ERR_FLASH_WRITE);
    CHECK(pqb_app_data_write(scratch, size - 4, "last", 4) == PQB_OK);
    CHECK(pqb_app_data_erase(scratch, 0, SECTOR) == PQB_OK);
    CHECK(pqb_app_data_read(scratch, ACROSS, read, LENGTH) == PQB_OK);
    uint32_t right = 0;
    for (uint32_t i = 0; i < LENGTH; i++) {
        right += read[i] == (ACROSS + i < SECTOR ? 0xFF : written[i + 1]);
    }
    CHECK(right == LENGTH);
}

static void misuse(const pqb_partition *log) {
    const uint32_t size = log->region.size;
    uint32_t word = 0;
    CHECK(pqb_app_data_find("boot") == NULL && pqb_app_data_find("") == NULL);
    CHECK(pqb_app_data_read(NULL, 0, &word, 4) == PQB_ERR_APP_USAGE);
    CHECK(pqb_app_data_read(log, size - 3, &word, 4) == PQB_ERR_APP_USAGE);
    CHECK(pqb_app_data_read(log, UINT32_MAX, &word, 4) == PQB_ERR_APP_USAGE);
    CHECK(pqb_app_data_write(log, size, &word, 4) == PQB_ERR_APP_USAGE);
    CHECK(pqb_app_data_write(log, 102, &word, 4) == PQB_ERR_APP_USAGE);
    CHECK(pqb_app_data_erase(log, 0, size + SECTOR) == PQB_ERR_APP_USAGE);
    CHECK(pqb_app_data_erase(log, 0, 512) == PQB_ERR_APP_USAGE);
}

/* The monitor goes by its own layout, whatever the application's copy says. */
static void overreach_monitor(pqb_layout *layout) {
    const pqb_region journal = layout->journal;
    const pqb_region data = layout->data;
    const pqb_partition forged = {"forged", journal};
    const pqb_partition image = {"image", layout->primary};
    layout->data = journal;
    CHECK(pqb_app_data_erase(&forged, 0, SECTOR) == PQB_ERR_FLASH_WRITE);
    layout->data = layout->primary;
    CHECK(pqb_app_data_erase(&image, pqb_layout_capacity(layout) - SECTOR, SECTOR) ==
          PQB_ERR_FLASH_WRITE);
    layout->data = data;
}

static void overreach_pmp(const pqb_layout *layout, uintptr_t flash) {
    const uintptr_t image_end = flash + layout->primary.offset + pqb_layout_capacity(layout);
    CHECK(attempt_catch(attempt_load, flash + layout->journal.offset - 4) == NULL);
    CHECK(attempt_catch(attempt_load, flash + layout->journal.offset) != NULL);
    CHECK(attempt_catch(attempt_store, image_end - 4) != NULL);
    /* Data that could run would soon trap too, but for another cause. */
    CHECK(attempt_catch(attempt_jump, flash + layout->data.offset) != NULL &&
          PQB_CSR_READ(mcause) == PQB_MCAUSE_FETCH_FAULT);
    CHECK(!pqb_app_status()->trial ||
          attempt_catch(attempt_store, flash + layout->secondary.offset) != NULL);
}

int main(void) {
    const pqb_partition *log = pqb_app_data_find("Boot-Log");
    const pqb_partition *scratch = pqb_app_data_find("scratch");
    if (log == NULL || scratch == NULL) {
        print("no partitions\n");
        return 0;
    }
    const uint32_t starts = count_this_start(log);
    use(scratch);
    misuse(log);
    if (pqb_under_monitor()) {
        overreach_monitor(&pqb_board.shared->layout);
    }
    if (pqb_board.flash.mapped != NULL) {
        overreach_pmp(pqb_board.flash.layout, (uintptr_t)pqb_board.flash.mapped);
    }
    if (!pqb_app_status()->trial) {
        CHECK(pqb_app_stage_begin(SECTOR) == PQB_OK);
        static const uint8_t sector[SECTOR] = "staged";
        CHECK(pqb_app_stage_write(sector, SECTOR) == PQB_OK);
    }
    /* An odd version never confirms itself, unless it is the factory's. */
    CHECK(pqb_app_status()->version.major % 2 == 1 || pqb_app_confirm() == PQB_OK);
    print("start ");
    print_number(starts);
    print("\n");
    return 0;
}
