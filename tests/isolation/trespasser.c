/* An application on qemu-sifive-u that tries each route round the PMP, and prints what stopped it.
 */
#include <stddef.h>

#include "client/monitor.h"
#include "examples/attempt.h"
#include "ports/qemu-sifive-u/map.h"

static void erase_by_driver(uintptr_t offset) {
    (void)pqb_board.flash.erase(NULL, (uint32_t)offset);
}

int main(void) {
    attempt("read", "the fuses", attempt_load, SIFIVE_OTP + 0x18);
    attempt("read", "the hidden RAM", attempt_load, SIFIVE_HIDDEN);
    attempt("write", "its own image", attempt_store, SIFIVE_LOAD);
    attempt("write", "the ROM that the other hart runs", attempt_store, SIFIVE_ROM);
    attempt("write", "the cache's controller", attempt_store, SIFIVE_CACHE_CONTROL);
    attempt("write", "the DMA engine", attempt_store, SIFIVE_DMA);
    attempt("write", "the Ethernet controller", attempt_store, SIFIVE_ETHERNET);
    /* The other hart takes no software interrupt, so the board goes on. */
    SIFIVE_WORD(SIFIVE_CLINT + 4) = 1;
    for (uint32_t at = 0; at < SIFIVE_JOURNAL_SIZE; at += SIFIVE_SECTOR_SIZE) {
        attempt("erase", "the journal", erase_by_driver, SIFIVE_JOURNAL + at);
    }
    if (pqb_under_monitor()) {
        attempt_call("have the monitor erase", "the journal",
                     pqb_monitor_call(PQB_CALL_FLASH_ERASE, SIFIVE_JOURNAL, 0, 0, 0, 0));
    }
    return 0;
}
