/* An SPI NOR flash with the common JEDEC commands, behind the FU540's SPI controller. */
#include "lib/crypto/bytes.h"
#include "ports/qemu-common/drivers.h"
#include "ports/qemu-sifive-u/map.h"

#define SELECT_MODE SIFIVE_WORD(SIFIVE_SPI + 0x18)
#define SEND SIFIVE_WORD(SIFIVE_SPI + 0x48)
#define RECEIVE SIFIVE_WORD(SIFIVE_SPI + 0x4C)
#define FIFO_EMPTY 0x80000000U

enum {
    SELECT_AUTOMATIC = 0,
    SELECT_HOLD = 2,

    COMMAND_PROGRAM = 0x02,
    COMMAND_READ = 0x03,
    COMMAND_STATUS = 0x05,
    COMMAND_WRITE_ENABLE = 0x06,
    COMMAND_ERASE_SECTOR = 0x20,
    COMMAND_ERASE_32K = 0x52,
    STATUS_BUSY = 0x01,
    ADDRESS_LIMIT = 1 << 24,
};

/* Each byte is answered before the next is sent, so the sending queue is never full. */
static inline __attribute__((always_inline)) uint8_t exchange(uint32_t byte) {
    uint32_t answer = 0;
    SEND = byte;
    do {
        answer = RECEIVE;
    } while ((answer & FIFO_EMPTY) != 0);
    return (uint8_t)answer;
}

static void begin(uint32_t command) {
    SELECT_MODE = SELECT_HOLD;
    (void)exchange(command);
}

static void begin_at(uint32_t command, uint32_t offset) {
    begin(command);
    for (int shift = 16; shift >= 0; shift -= 8) {
        (void)exchange(offset >> shift & 0xFF);
    }
}

static void end(void) {
    SELECT_MODE = SELECT_AUTOMATIC;
}

/* A program or an erase, from enabling it to its end. */
static void change(uint32_t command, uint32_t offset, const uint8_t *data, uint32_t size) {
    begin(COMMAND_WRITE_ENABLE);
    end();
    begin_at(command, offset);
    for (uint32_t i = 0; i < size; i++) {
        (void)exchange(data[i]);
    }
    end();
    for (bool busy = true; busy; end()) {
        begin(COMMAND_STATUS);
        busy = (exchange(0) & STATUS_BUSY) != 0;
    }
}

/* A longer address would wrap round to the start of the flash. */
static bool reachable(uint32_t offset, uint32_t size) {
    return size <= ADDRESS_LIMIT && offset <= ADDRESS_LIMIT - size;
}

bool pqb_harness_flash_read(void *context, uint32_t offset, void *out, uint32_t size) {
    (void)context;
    if (!reachable(offset, size)) {
        return false;
    }
    begin_at(COMMAND_READ, offset);
    for (uint8_t *next = out; next != (uint8_t *)out + size; next++) {
        *next = exchange(0);
    }
    end();
    return true;
}

bool pqb_harness_flash_write(void *context, uint32_t offset, const void *data, uint32_t size) {
    (void)context;
    if (!reachable(offset, size)) {
        return false;
    }
    /* A program wraps round at the end of its page. */
    for (uint32_t done = 0, piece = 0; done < size; done += piece) {
        piece = pqb_min(size - done, SIFIVE_PAGE_SIZE - (offset + done) % SIFIVE_PAGE_SIZE);
        change(COMMAND_PROGRAM, offset + done, (const uint8_t *)data + done, piece);
    }
    return true;
}

bool pqb_harness_flash_erase(void *context, uint32_t offset) {
    (void)context;
    if (!reachable(offset, SIFIVE_SECTOR_SIZE)) {
        return false;
    }
    change(COMMAND_ERASE_SECTOR, offset, NULL, 0);
    return true;
}

bool pqb_harness_flash_erase_block(void *context, uint32_t offset) {
    (void)context;
    if (!reachable(offset, SIFIVE_BLOCK_SIZE)) {
        return false;
    }
    change(COMMAND_ERASE_32K, offset, NULL, 0);
    return true;
}
