#include <stdlib.h>
#include <string.h>

#include "host/base/output.h"
#include "host/cli/commands.h"
#include "host/fleet/enrolment.h"
#include "host/fleet/options.h"
#include "lib/crypto/bytes.h"

typedef struct {
    size_t added;
    size_t already;
    size_t bare;       /* added with no factory image */
    size_t distrusted; /* development devices added without --trust-development */
} tally;

static int by_id(const void *a, const void *b) {
    return memcmp(((const applicant *)a)->identity.id, ((const applicant *)b)->identity.id,
                  PQB_DEVICE_ID_SIZE);
}

static bool enroll_all(fleet *into, buffer *applicants, const uint8_t product_class[PQB_CLASS_SIZE],
                       tally *counts) {
    applicant *all = (applicant *)applicants->data;
    const size_t count = applicants->size / sizeof *all;
    /* In the order of the index, so that the lock is held for less time. */
    if (count > 1) {
        qsort(all, count, sizeof *all, by_id);
    }
    for (size_t i = 0; i < count; i++) {
        bool added = false;
        if (!fleet_enroll(into, &all[i], product_class, &added)) {
            return false;
        }
        counts->added += added;
        counts->already += !added;
        counts->bare += added && pqb_all(all[i].factory.image, 0, DIGEST_SIZE);
        counts->distrusted += added && all[i].identity.development && !all[i].trust_development;
    }
    return true;
}

static void set_trust(buffer *applicants, bool in_images, bool in_development) {
    applicant *all = (applicant *)applicants->data;
    for (size_t i = 0; i < applicants->size / sizeof *all; i++) {
        if (!in_images) {
            memset(all[i].factory.image, 0, DIGEST_SIZE);
        }
        all[i].trust_development = in_development;
    }
}

static bool run(const cli_args *args) {
    uint8_t product_class[PQB_CLASS_SIZE] = {0};
    AUTO_BUFFER applicants = {0};
    bool read = class_from_options(args, product_class);
    for (size_t i = 0; read && i < args->operand_count; i++) {
        read = applicants_read(args->operands[i], &applicants);
    }
    const bool trust_image = cli_flag(args, "trust-image");
    set_trust(&applicants, trust_image, cli_flag(args, "trust-development"));
    AUTO_FLEET into = {0};
    tally counts = {0};
    if (!read || !fleet_open(&into, cli_value(args, "db"), DB_CREATE) ||
        !fleet_begin_change(&into) ||
        !db_end(into.db, enroll_all(&into, &applicants, product_class, &counts))) {
        return false;
    }
    if (trust_image && counts.bare != 0) {
        output_warning("%zu came with no record of a factory image; to trust that image, enroll "
                       "the device's folder or use 'pqboot release --known'",
                       counts.bare);
    }
    if (counts.distrusted != 0) {
        output_warning("%zu came from 'provision --development'; such a device is not trusted, and "
                       "is offered nothing, unless it is enrolled with --trust-development",
                       counts.distrusted);
    }
    output_text("Enrolled %zu device%s", counts.added, counts.added == 1 ? "" : "s");
    output_text(counts.already != 0 ? "; %zu already enrolled.\n" : ".\n", counts.already);
    output_json(json_pack("{sI sI}", "enrolled", (json_int_t)counts.added, "already",
                          (json_int_t)counts.already));
    return true;
}

static const cli_option options[] = {
    DB_OPTION,
    {.name = "trust-image",
     .help = "trust each device's factory image, even if it is not released"},
    {.name = "trust-development",
     .help = "trust development devices, although their secrets are not protected"},
    CLASS_OPTION,
    VENDOR_OPTION,
    {0},
};

const cli_command enroll_command = {
    .name = "enroll",
    .operands = "DEVICE|IDENTITY...",
    .summary = "Add devices to a fleet",
    .details =
        "Each operand is a device's folder, an identity file, or a folder of either. All are\n"
        "enrolled or none, and enrolling again is harmless. A device is trusted only on\n"
        "a released image. --class groups devices whose bundle names none.",
    .options = options,
    .run = run,
};
