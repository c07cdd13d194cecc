#include "host/cli/commands.h"
#include "host/cli/options.h"
#include "host/cli/output.h"
#include "host/fleet/enrolment.h"

static bool run(const cli_args *args) {
    AUTO_APPLICANTS applicants = {0};
    enroll_request request = {.list = &applicants,
                              .dry_run = cli_flag(args, "dry-run"),
                              .trust_image = cli_flag(args, "trust-image"),
                              .trust_development = cli_flag(args, "trust-development")};
    bool read = class_from_options(args, request.product_class);
    for (size_t i = 0; read && i < args->operand_count; i++) {
        read = applicants_read(args->operands[i], &applicants);
    }
    AUTO_FLEET into = {0};
    enroll_result counts;
    if (!read || !fleet_from_options(args, request.dry_run ? DB_READ : DB_CREATE, &into) ||
        !fleet_enroll(&into, &request, &counts)) {
        return false;
    }
    if (request.trust_image && counts.without_image != 0) {
        output_warning("%zu came with no record of a factory image; to trust that image, enroll "
                       "the device's folder or use 'pqboot release --known'",
                       counts.without_image);
    }
    if (counts.distrusted != 0) {
        output_warning("%zu came from 'provision --development'; such a device is not trusted, and "
                       "is offered nothing, unless it is enrolled with --trust-development",
                       counts.distrusted);
    }
    output_text("%s %zu device%s", request.dry_run ? "Would enroll" : "Enrolled", counts.added,
                counts.added == 1 ? "" : "s");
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
    DRY_RUN_OPTION,
    {0},
};

const cli_command enroll_command = {
    .name = "enroll",
    .operands = "DEVICE|IDENTITY...",
    .summary = "Add devices to a fleet",
    .details =
        "Each operand is a device's folder, an identity file, or a folder of either. If one is\n"
        "refused, none is enrolled, and enrolling again is harmless. A device is trusted only\n"
        "on a released image. --class groups devices whose bundle names none.",
    .options = options,
    .run = run,
};
