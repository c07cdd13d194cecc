/* An application that does to the chip what ESP-IDF and NuttX do. Its entry is C, it closes the
 * clock gates that it does not need, and then it sleeps twice or, with GUEST_PANICS, panics. */
#include "ports/esp32/reset_notes.h"
#include "tests/esp32/guest.h"

#define ROM_CALL(offset) ((void (*)(uint32_t))(0x40000000 + (offset))) /* NOLINT */
#define ROM_RESET_CPU ROM_CALL(0x94)

enum {
    WATCHDOG_KEY = 0x50D83AA1,
    SLOW_TICKS_A_SECOND = 136000,
    ROM_STACK_SIZE = 0x2000,
};

#ifndef GUEST_PANICS
#define GUEST_PANICS 0
#endif

#ifdef GUEST_esp32c6
#include "tests/esp32/rtos_guest_esp32c6.h"
#else
#include "tests/esp32/rtos_guest_esp32c3.h"
#endif

void _start(void);

char guest_count[] __attribute__((section(".kept"))) = "guest: RTC data 0\n";
char guest_fresh[] = "guest: SRAM data 0\n";

/* esp_restart_noos, after the panic handler has left its note. */
static void panic(void) {
    print("guest: panic\n");
    AT(RESET_NOTE) = ESP_NOTE_FAULT;
    AT(RTC_WATCHDOG + 0x18) = WATCHDOG_KEY;
    AT(RTC_WATCHDOG + 4) = SLOW_TICKS_A_SECOND / 2;
    AT(RTC_WATCHDOG) = 1U << 31 | 3 << 28 | 4 << 25 | 1 << 12;
    AT(RTC_WATCHDOG + 0x18) = 0;
    ROM_DRAIN_UART(0);
    ROM_DISABLE_CACHE(0);
    reset_modules();
    use_crystal();
    ROM_RESET_CPU(0);
}

__attribute__((section(".entry"))) void _start(void) {
    volatile char on_stack[512];
    const uint32_t depth = ROM_STACK_TOP - (uintptr_t)on_stack;
    on_stack[0] = depth < ROM_STACK_SIZE;
    print(on_stack[0] ? "guest: on the ROM's stack\n" : "guest: on another stack\n");
    start_up();
    if (GUEST_PANICS) {
        panic();
    }
    guest_fresh[sizeof guest_fresh - 3]++;
    const char count = ++guest_count[sizeof guest_count - 3];
    print(guest_fresh);
    print(guest_count);
    if (count < '3') {
        ROM_DRAIN_UART(0);
        use_crystal();
        sleep_deeply(5 * SLOW_TICKS_A_SECOND);
    }
    halt();
}
