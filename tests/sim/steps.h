/* The steps that most tests of the simulated device share. Each asserts that it went as named. */
#ifndef PQB_TESTS_SIM_STEPS_H
#define PQB_TESTS_SIM_STEPS_H

#include "tests/sim/sim.h"

/* 1 in a program that pqb_sim_long_test builds. */
#ifndef SIM_EXHAUSTIVE
#define SIM_EXHAUSTIVE 0
#endif

#define BUNDLE(...) product_bundle((bundle_spec){__VA_ARGS__})
#define BUNDLE_FILE(...) product_bundle_file((bundle_spec){__VA_ARGS__})
#define IMAGE(...) product_image((image_spec){__VA_ARGS__})

#define FIRST_BUNDLE BUNDLE(.epoch = 1)
#define V1 IMAGE(.version = 1, .counter = 1)
#define V2 IMAGE(.version = 2, .counter = 2, .payload_size = 2001)
#define LONG_IMAGE IMAGE(.version = 4, .counter = 1, .payload_size = 14000)
/* The next generation of keys, and an image that brings them. */
#define NEXT_BUNDLE BUNDLE(.epoch = 2, .keys = 1)
#define ROTATION IMAGE(.version = 3, .counter = 3, .keys = 1, .bundle = NEXT_BUNDLE)
/* The first keys again, with another policy. */
#define PAPER_FILE BUNDLE_FILE(.epoch = 2, .paper = 1)

#define STATUS (sim.boot.status)

/* Write units from 1 to 512 bytes, both erased values, ECC, and mapped and unmapped reads. */
enum {
    SIM_GEOMETRY_COUNT = 10
};
extern const sim_geometry sim_geometries[SIM_GEOMETRY_COUNT];

/* Provisions a device, and lets its first boot admit the image. */
void start_with(const sim_geometry *geometry, span bundle, span image);
/* The same with the usual geometry, FIRST_BUNDLE and V1. */
void start(void);

void expect_boot(pqb_cause cause, span image);
/* A boot that neither writes, erases nor raises the monotonic counter. */
void expect_quiet_boot(pqb_cause cause, span image);
/* Two power-ons are refused for this reason, and the second writes nothing. */
void expect_refusal(pqb_err reason);

/* Stages a file and restarts into its trial; and the same, confirmed by one more restart. */
void install(span file);
void update(span file);
/* A staged file is dropped for this reason, once, and the primary slot is not touched. */
void expect_drop(span file, pqb_err reason);
void expect_revert(pqb_cause cause, span image, pqb_err reason);

/* Empties the secondary slot, and writes a file from one of its sectors, with no request. */
void place_staged(uint32_t sector, span file);

/* What recovery does once it has received a file. */
pqb_err accept_upload(span file);

/* An image's SHA256 TLV. */
const uint8_t *digest_of(span image);

/* Flips one bit of a region. */
void damage(pqb_region region, size_t offset);

/* Where a swap leaves the old image. */
pqb_region backup_region(void);

#endif
