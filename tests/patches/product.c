/* The benchmark's product: the sensor example, this, and much of picolibc and libgcc after it.
 * EDITION is 1, or 2 with a fix of one line, or 3 with a small feature too. It also measures the
 * client. Its reading is never taken, and is there for its code. */
#include <math.h>
#include <stdio.h>
#include <time.h>

#include "client/patch_stream.h"
#include "examples/console.h"
#include "pqboot/app.h"
#include "pqboot/app_board.h"
#include "pqboot/app_flash.h"
#include "pqboot/ota.h"

#ifndef EDITION
#define EDITION 1
#endif

enum {
    PAINTED_WORDS = 1024
};
#define PAINT 0x5AA5C33CU

int describe_reading(char *out, size_t size, double celsius, double humidity, time_t when);
extern __typeof__(pqb_ota_download) __real_pqb_ota_download, __wrap_pqb_ota_download;
int __real_main(void);
int __wrap_main(void);

int describe_reading(char *out, size_t size, double celsius, double humidity, time_t when) {
#if EDITION >= 2
    humidity = humidity < 0.1 ? 0.1 : humidity;
#endif
    const double gamma = log(humidity / 100) + 17.62 * celsius / (243.12 + celsius);
    int length = snprintf(out, size, "dew point %.1f", 243.12 * gamma / (17.62 - gamma));
#if EDITION >= 3
    length += (int)strftime(out + length, size - (size_t)length, " at %F %T", gmtime(&when));
#endif
    (void)when;
    return length;
}

static void report(const char *name, uint32_t number) {
    print(name);
    print_number(number);
    print("\n");
}

pqb_err __wrap_pqb_ota_download(pqb_ota *ota, const pqb_offer *offer, uint32_t awake_ms) {
    volatile uint32_t *top = NULL;
    __asm__ volatile("mv %0, sp" : "=r"(top));
    for (int depth = 1; depth <= PAINTED_WORDS; depth++) {
        top[-depth] = PAINT;
    }
    const pqb_err result = __real_pqb_ota_download(ota, offer, awake_ms);
    int depth = PAINTED_WORDS;
    while (top[-depth] == PAINT) {
        depth--;
    }
    report("stack ", 4 * (uint32_t)depth);
    return result;
}

static uint32_t instructions(void) {
    uint32_t count = 0;
    __asm__ volatile("csrr %0, minstret" : "=r"(count) : : "memory");
    return count;
}

static pqb_err discard(void *context, uint32_t offset, const uint8_t *data, uint32_t size) {
    (void)context, (void)offset, (void)data, (void)size;
    return PQB_OK;
}

/* The patch lies where tests/patches/carrier.c has it. This counts all but writing the result. */
static void count_decoding(void) {
    const pqb_region slot = pqb_app_flash_layout()->secondary;
    const uint32_t *parcel =
        (const uint32_t *)(pqb_board.flash.mapped + slot.offset + slot.size / 2);
    const uint32_t began = instructions();
    pqb_patcher *patcher = pqb_app_patcher(discard, NULL, 0);
    if (pqb_patcher_add(patcher, (const uint8_t *)(parcel + 1), *parcel) == PQB_OK &&
        pqb_patcher_is_done(patcher)) {
        report("instructions ", instructions() - began);
    }
}

int __wrap_main(void) {
    if (pqb_board_link() == NULL) {
        count_decoding();
    }
    return __real_main();
}
