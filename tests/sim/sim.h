/* A simulated device for cmocka tests, which runs the real lib/ and client/ code. There is one,
 * `sim`, since an application has one board. Link pqb_sim_checked (or pqb_sim, unsanitized).
 *
 *     sim_provision(&sim_usual, product_bundle((bundle_spec){0}), product_image((image_spec){0}));
 *     assert_int_equal(sim_boot(PQB_CAUSE_POWER_ON), PQB_OK);
 *     assert_int_equal(sim_stage(product_image((image_spec){.version = 2})), PQB_OK);
 *     assert_int_equal(sim_boot(PQB_CAUSE_SOFTWARE), PQB_OK);
 *     assert_true(sim.boot.status.trial);
 */
#ifndef PQB_TESTS_SIM_SIM_H
#define PQB_TESTS_SIM_SIM_H

#include "firmware/bootloader/boot.h"
#include "lib/store/retention.h"
#include "lib/verify/rules.h"
#include "tests/sim/expect.h"
#include "tests/sim/nor.h"
#include "tests/sim/product.h"

/* The results of code that did not return. */
#define SIM_POWER_CUT ((pqb_err)0x7F01)
#define SIM_RESET ((pqb_err)0x7F02) /* the application restarted the device, or put it to sleep */

enum {
    SIM_BLOCK_SIZE = 8 << 10
};

/* The regions are laid out from these, with an unusable sector after each. */
typedef struct {
    uint32_t sector_size;
    uint32_t write_unit;
    uint8_t erased;
    bool ecc;
    bool mapped;       /* not with `ecc`, since a mapped read cannot fail */
    bool tables;       /* it has room for prepared keys */
    uint32_t capacity; /* of a slot, in bytes */
    uint32_t spare_sectors;
    uint32_t journal_sectors;
    uint32_t block_size; /* of a large erase, or 0; staging uses only SIM_BLOCK_SIZE */
} sim_geometry;

/* Sectors of 4 KiB, units of 4 bytes, not mapped, with tables, and slots that hold 32 KiB. */
extern const sim_geometry sim_usual;

typedef struct {
    uint32_t rank;
    uint32_t counter;
} sim_counter;

/* All that outlives a reset. */
typedef struct {
    nor_flash flash;
    uint8_t secret[PQB_SECRET_SIZE];
    pqb_root_key roots[PQB_ROOT_COUNT];
    uint32_t monotonic;
    sim_counter counters[2]; /* kept with it, for the two latest ranks */
    uint8_t retention[PQB_RETENTION_SIZE];
    pqb_shared shared;
} sim_device;

typedef struct {
    sim_device device;
    pqb_port port;
    pqb_inputs inputs; /* for every boot from now on; at first a full battery and no threat */
    pqb_boot boot;     /* the last boot, with its status and state */
    pqb_scratch scratch;
    pqb_rules rules; /* for the counter and the battery; at first the current ones */

    uint32_t operations; /* writes, erases and raises of the monotonic counter, so far */
    uint32_t cut_at;     /* the power fails at the operation of this number; 0 for never */
    bool cut_inside;     /* inside that operation, and not just before it */
    void (*before_read)(uint32_t offset, uint32_t size); /* optional */
} sim_world;

extern sim_world sim;

#define SIM_LAYOUT (&sim.device.flash.layout)
#define SIM_STATE pqb_store_state(&sim.boot.store)

/* An entry of the retention RAM, once the device has booted. */
static inline uint8_t *sim_retained(pqb_retained entry) {
    return pqb_retention_at(&sim.boot.device, entry);
}

/* Makes `sim` a new device, with a secret of its own, as it leaves the factory. */
void sim_provision(const sim_geometry *geometry, span bundle, span image);

/* Makes the secrets of later devices depend on nothing else. */
void sim_seed(uint64_t seed);

/* Resets the device and runs the bootloader. A power-on first scrambles retention RAM. */
pqb_err sim_boot(pqb_cause cause);

/* Runs code on the device, so that a power cut or a reset can end it. */
pqb_err sim_run(pqb_err (*code)(const void *argument), const void *argument);

/* Makes the power fail, once, at the `nth` operation from now. The first is 1. */
void sim_cut_power(uint32_t nth, bool inside);

/* What an application does, through pqboot/app.h. Staging also requests the install. */
pqb_err sim_stage(span file);
pqb_err sim_stage_in(uint32_t sector, span file); /* from this sector of the slot, counted from 0 */
pqb_err sim_confirm(void);
pqb_err sim_report_threat(pqb_threat level);

/* Whether the primary slot starts with this image. */
bool sim_holds(span image);

/* Whether the rest of that slot is erased, but for bits that a torn erase left weak. */
bool sim_rest_is_erased(span image);

/* Snapshots of the device. Start one with {0}, and end it with nor_free(&snapshot.flash). */
void sim_save(sim_device *snapshot);
void sim_restore(const sim_device *snapshot);

#endif
