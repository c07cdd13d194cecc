#include "tests/glitch/board.h"

#include <string.h>

#include "host/base/buffer.h"
#include "host/provision/folder.h"
#include "lib/crypto/bytes.h"
#include "lib/store/journal.h"
#include "tests/glitch/memo.h"

enum {
    RAM_SIZE = VIRT_RAM_SIZE - VIRT_BOOT_RAM_SIZE,
    PCI_CONFIG_SIZE = 0x100000,
    ENERGY_RATE = 500,
    WAKE_REQUEST = offsetof(pqb_shared, app_state.wake),

    /* Intel's command set, as far as the driver uses it. */
    COMMAND_CONFIRM = 0xD0,
    COMMAND_READ_ARRAY = 0x00FF00FF,
    STATUS_READY = 0x00800080,
};

enum {
    FLASH_ARRAY,
    FLASH_COUNT,
    FLASH_DATA,
    FLASH_CONFIRM,
    FLASH_STATUS,
};

typedef struct {
    uint8_t *at;
    uint32_t before;
} change;

board_state board_now;
static uint8_t flash[VIRT_JOURNAL + VIRT_JOURNAL_SIZE];
static uint8_t fuses[HARNESS_FUSES_SIZE];
static uint8_t ram[RAM_SIZE];
static pqb_layout layout;
static buffer changes;
static bool sleeps;
static bool tampered;

static uint8_t *locate(uint32_t address, uint32_t size) {
    static const struct {
        uint32_t start;
        uint32_t size;
        uint8_t *bytes;
    } memories[] = {{VIRT_FLASH, sizeof flash, flash},
                    {VIRT_FUSES, sizeof fuses, fuses},
                    {VIRT_APP_RAM, sizeof ram, ram}};
    for (size_t i = 0; i < sizeof memories / sizeof memories[0]; i++) {
        const uint32_t offset = address - memories[i].start;
        if (offset < memories[i].size && size <= memories[i].size - offset) {
            return memories[i].bytes + offset;
        }
    }
    return NULL;
}

const uint8_t *board_view(uint32_t address, uint32_t size) {
    return locate(address, size);
}

static bool is_in_journal(uint32_t address) {
    return address - (VIRT_FLASH + VIRT_JOURNAL) < VIRT_JOURNAL_SIZE;
}

static uint64_t *print_of(uint32_t address) {
    if (address >= VIRT_RAM) {
        return &board_now.ram_print;
    }
    return is_in_journal(address) ? &board_now.journal_print : &board_now.flash_print;
}

/* The bytes lie within one word of a memory. */
static void store(uint32_t address, uint32_t size, uint32_t value) {
    change made = {locate(address & ~3U, 4), 0};
    uint32_t after = 0;
    if (made.at == NULL) {
        return;
    }
    memcpy(&made.before, made.at, 4);
    memcpy(made.at + address % 4, &value, size);
    memcpy(&after, made.at, 4);
    if (after != made.before) {
        buffer_append(&changes, &made, sizeof made);
        *print_of(address) ^=
            mix(mix(address / 4, made.before), 0) ^ mix(mix(address / 4, after), 0);
    }
}

bool board_load_device(const char *device) {
    AUTO_DEVICE folder = {0};
    if (!device_folder_open(&folder, device)) {
        return false;
    }
    layout = *folder.port.flash.layout;
    memcpy(flash, folder.flash, sizeof flash);
    memcpy(fuses, folder.fuses, sizeof fuses);
    memset(ram, HARNESS_RAM_PAINT, sizeof ram);
    const uint8_t *retained = folder.ram + (VIRT_SHARED - VIRT_RAM);
    sleeps = pqb_load_le32(retained + WAKE_REQUEST) == PQB_WAKE_REQUEST;
    if (sleeps) {
        memcpy(ram + (VIRT_SHARED - VIRT_APP_RAM), retained,
               VIRT_RAM + VIRT_RAM_SIZE - VIRT_SHARED);
        tampered = folder.hidden->sensors.tamper != 0;
    }
    return true;
}

bool board_sleeps(void) {
    return sleeps;
}

void board_reset(pqb_cause cause, uint32_t battery) {
    const size_t lost = cause == PQB_CAUSE_WAKE ? VIRT_SHARED - VIRT_APP_RAM : sizeof ram;
    const uint32_t paint = HARNESS_RAM_PAINT * 0x01010101U;
    for (size_t i = changes.size / sizeof(change); i-- > 0;) {
        const uintptr_t offset = (uintptr_t)((change *)changes.data)[i].at - (uintptr_t)ram;
        if (offset < lost) {
            store(VIRT_APP_RAM + (uint32_t)offset, 4, paint);
        }
    }
    if (cause == PQB_CAUSE_WAKE) {
        store(VIRT_SHARED + WAKE_REQUEST, 4, PQB_WAKE_REQUEST);
    }
    const harness_sensors sensors = {.cause = cause,
                                     .battery = battery,
                                     .tamper = tampered,
                                     .energy = {ENERGY_RATE, ENERGY_RATE}};
    uint32_t words[(sizeof sensors + sizeof(harness_report)) / 4] = {0};
    memcpy(words, &sensors, sizeof sensors);
    for (uint32_t i = 0; i < sizeof words / sizeof words[0]; i++) {
        store(VIRT_HIDDEN + (uint32_t)offsetof(harness_hidden, sensors) + 4 * i, 4, words[i]);
    }
    board_now.flash_mode = FLASH_ARRAY;
    board_now.flash_words_left = 0;
}

/* The bus masters, the watchdog and the UART. They ignore writes, and read as all ones. */
static bool is_idle_device(uint32_t address) {
    return address - VIRT_UART < VIRT_FW_CFG - VIRT_UART ||
           address - VIRT_PCI_CONFIG < PCI_CONFIG_SIZE || address - VIRT_WATCHDOG < 16;
}

bool board_read(uint32_t address, uint32_t size, uint32_t *value) {
    const uint8_t *bytes = locate(address, size);
    *value = 0;
    if (bytes == NULL) {
        *value = UINT32_MAX;
        return is_idle_device(address);
    }
    if (address < VIRT_FUSES && board_now.flash_mode != FLASH_ARRAY) {
        *value = STATUS_READY;
    } else {
        memcpy(value, bytes, size);
    }
    return true;
}

static void write_flash(uint32_t address, uint32_t size, uint32_t value) {
    board_state *now = &board_now;
    switch (now->flash_mode) {
    case FLASH_COUNT:
        now->flash_words_left = (value & 0xFFFF) + 1;
        now->flash_mode = FLASH_DATA;
        break;
    case FLASH_DATA:
        store(address, size, value);
        now->flash_mode = --now->flash_words_left > 0 ? FLASH_DATA : FLASH_CONFIRM;
        break;
    case FLASH_CONFIRM:
        now->flash_mode = (uint8_t)value == COMMAND_CONFIRM ? FLASH_STATUS : FLASH_ARRAY;
        break;
    default:
        /* Whether a stray store spells the command to write depends on the keys: assume it does. */
        now->flash_mode = value != COMMAND_READ_ARRAY ? FLASH_COUNT : FLASH_ARRAY;
    }
}

bool board_write(uint32_t address, uint32_t size, uint32_t value) {
    if (locate(address, size) == NULL || address % 4 + size > 4) {
        return is_idle_device(address);
    }
    (address < VIRT_RAM ? write_flash : store)(address, size, value);
    return true;
}

static void count_flash_operation(void) {
    const uint32_t address = VIRT_HIDDEN + offsetof(harness_hidden, report.flash_operations);
    store(address, 4, pqb_load_le32(locate(address, 4)) + 1);
}

static bool driver_write(void *context, uint32_t offset, const void *data, uint32_t size) {
    (void)context;
    count_flash_operation();
    const bool erased = pqb_all(flash + offset, layout.erased, size);
    for (uint32_t i = 0; erased && i < size; i += 4) {
        store(VIRT_FLASH + offset + i, 4, pqb_load_le32((const uint8_t *)data + i));
    }
    return erased;
}

static bool driver_erase(void *context, uint32_t offset) {
    (void)context;
    count_flash_operation();
    for (uint32_t at = offset; at < offset + VIRT_SECTOR_SIZE; at += 4) {
        if (pqb_load_le32(flash + at) != UINT32_MAX) {
            store(VIRT_FLASH + at, 4, UINT32_MAX);
        }
    }
    return true;
}

static const pqb_flash driver = {
    .mapped = flash, .write = driver_write, .erase = driver_erase, .layout = &layout};

const pqb_flash *board_driver(uint32_t offset) {
    return offset >= VIRT_BOOT_SIZE && offset < sizeof flash && offset % 4 == 0 &&
                   board_now.flash_mode == FLASH_ARRAY
               ? &driver
               : NULL;
}

uint64_t board_lasting_print(void) {
    pqb_meter meter = {0};
    const pqb_storage storage = {&driver, &meter};
    pqb_journal journal;
    const uint64_t opened = mix(pqb_journal_open(&journal, &storage, fuses), board_now.flash_print);
    return fingerprint(mix(opened, journal.stray.offset), &journal.state, sizeof(pqb_state));
}

board_mark board_save(void) {
    return (board_mark){board_now, changes.size};
}

void board_rewind(const board_mark *mark) {
    while (changes.size > mark->changes) {
        changes.size -= sizeof(change);
        const change *made = (const change *)(changes.data + changes.size);
        memcpy(made->at, &made->before, 4);
    }
    board_now = mark->state;
}
