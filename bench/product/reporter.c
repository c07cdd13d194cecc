/* The application whose check-ins and updates `pqboot project` measures. It does what the sensor
 * example does, and keeps a tally. The link and the flash drivers are wrapped, since their
 * instructions only wait for an emulator; a profile prices their work by the byte. */
#include "bench/product/tally.h"
#include "ports/qemu-common/drivers.h"
#include "pqboot/app.h"
#include "pqboot/app_service.h"
#include "pqboot/ota.h"
#include "pqboot/try.h"

typedef struct {
    bench_tally tally;
    pqb_ota_place ota;
} kept;
_Static_assert(sizeof(kept) <= PQB_PLACE_SIZE, "it must fit");

/* Nothing is lost on this link, so nothing may be sent twice because the host is slow. */
static const pqb_coap_settings settings = {1024, 30000, 30000, 30000, 60000};

static bench_tally *tally;
static uint32_t resumed_at;

static uint32_t now(void) {
    uint32_t count = 0;
    __asm__ volatile("csrr %0, minstret" : "=r"(count));
    return count;
}

static void pause_counting(void) {
    tally->instructions += now() - resumed_at;
}

static bool resume_counting(bool result) {
    resumed_at = now();
    return result;
}

static bool send(void *board, const uint8_t *datagram, uint32_t size) {
    pause_counting();
    return resume_counting(((const pqb_link *)board)->send(NULL, datagram, size));
}

static bool receive(void *board, uint8_t *datagram, uint32_t capacity, uint32_t timeout_ms,
                    uint32_t *size) {
    pause_counting();
    return resume_counting(
        ((const pqb_link *)board)->receive(NULL, datagram, capacity, timeout_ms, size));
}

extern __typeof__(pqb_harness_flash_write) __real_pqb_harness_flash_write,
    __wrap_pqb_harness_flash_write;
extern __typeof__(pqb_harness_flash_erase) __real_pqb_harness_flash_erase,
    __wrap_pqb_harness_flash_erase;
extern __typeof__(pqb_harness_flash_erase_block) __real_pqb_harness_flash_erase_block,
    __wrap_pqb_harness_flash_erase_block;
extern __typeof__(pqb_harness_reset) __real_pqb_harness_reset, __wrap_pqb_harness_reset;
extern __typeof__(pqb_harness_sleep) __real_pqb_harness_sleep, __wrap_pqb_harness_sleep;

bool __wrap_pqb_harness_flash_write(void *context, uint32_t offset, const void *data,
                                    uint32_t size) {
    pause_counting();
    tally->flash.flash_programmed += size;
    /* Mapped reads cannot be seen. Each byte is read back, and a patch reads it from the old image.
     */
    tally->flash.flash_read += 2 * size;
    return resume_counting(__real_pqb_harness_flash_write(context, offset, data, size));
}

bool __wrap_pqb_harness_flash_erase(void *context, uint32_t offset) {
    pause_counting();
    tally->flash.sectors_erased++;
    return resume_counting(__real_pqb_harness_flash_erase(context, offset));
}

bool __wrap_pqb_harness_flash_erase_block(void *context, uint32_t offset) {
    pause_counting();
    tally->flash.blocks_erased++;
    tally->flash.block_kib = (uint16_t)(pqb_board.flash.block_size / 1024);
    return resume_counting(__real_pqb_harness_flash_erase_block(context, offset));
}

void __wrap_pqb_harness_reset(void) {
    pause_counting();
    __real_pqb_harness_reset();
}

void __wrap_pqb_harness_sleep(void) {
    pause_counting();
    __real_pqb_harness_sleep();
}

static pqb_err report(const pqb_link *link, pqb_ota_place *place) {
    static pqb_ota ota;
    pqb_offer offer;
    PQB_TRY(pqb_app_confirm());
    if (pqb_app_status()->trial) {
        pqb_app_restart();
    }
    pqb_ota_init(&ota, link, &settings, place);
    PQB_TRY(pqb_ota_check_in(&ota, &offer));
    if (offer.size != 0) {
        PQB_TRY(pqb_ota_download(&ota, &offer, 0));
        pqb_app_restart();
    }
    return PQB_OK;
}

int main(void) {
    kept *place = pqb_app_place();
    const pqb_link *board = pqb_board_link();
    tally = &place->tally;
    *tally = (bench_tally){0};
    resume_counting(true);
    if (board != NULL) {
        const pqb_link link = {send, receive, board->milliseconds, board->renew, (void *)board};
        tally->result = report(&link, &place->ota);
    }
    pqb_app_sleep();
    return 0;
}
