/* The bytes of the formats that are used where they lie, through a struct: a bundle's head is
 * hashed and obeyed from one copy, and the rest is fuses, or memory that programs share. Released
 * programs rely on every offset and size here, so a struct that departs from them does not compile,
 * on any core. Add lines, and change none. docs/reference/formats.md says how each format grows. */
#include <stddef.h>

#include "lib/format/bundle.h"
#include "pqboot/mailbox.h"
#include "pqboot/offer.h"
#include "pqboot/port/identity.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are little-endian");

#define AT(type, member, offset, size)                                                             \
    _Static_assert(offsetof(type, member) == (offset) && sizeof((type *)0)->member == (size),      \
                   #type "." #member " has moved or changed its size")

/* For a struct that may grow at its end. */
#define STARTS(type, member, offset)                                                               \
    _Static_assert(offsetof(type, member) == (offset), #type "." #member " has moved")

AT(pqb_bundle_head, magic, 0, 4);
AT(pqb_bundle_head, format_version, 4, 2);
AT(pqb_bundle_head, root_set, 6, 1);
AT(pqb_bundle_head, hybrid_set, 7, 1);
AT(pqb_bundle_head, epoch, 8, 4);
AT(pqb_bundle_head, counter, 12, 4);
AT(pqb_bundle_head, root_id, 16, 8);
AT(pqb_bundle_head, product_class, 24, 16);
AT(pqb_bundle_head, ed25519_key, 40, 32);
AT(pqb_bundle_head, policy, 72, 96);

AT(pqb_band, battery, 0, 1);
AT(pqb_band, mode, 1, 1);

AT(pqb_policy, tables, 0, 48);
AT(pqb_policy, hysteresis, 48, 1);
AT(pqb_policy, audit_mode, 49, 1);
AT(pqb_policy, audit_battery, 50, 1);
AT(pqb_policy, budget_unit, 51, 1);
AT(pqb_policy, audit_interval, 52, 4);
AT(pqb_policy, budget_rate, 56, 4);
AT(pqb_policy, budget_burst, 60, 4);
AT(pqb_policy, budget_start, 64, 4);
AT(pqb_policy, install_battery, 68, 1);
AT(pqb_policy, checkin_battery, 69, 1);
AT(pqb_policy, allow_sealed, 70, 1);
AT(pqb_policy, reserved, 71, 1);
AT(pqb_policy, trial_wakes, 72, 2);
AT(pqb_policy, watchdog_seconds, 74, 2);
AT(pqb_policy, name, 76, 20);

AT(pqb_version, major, 0, 1);
AT(pqb_version, minor, 1, 1);
AT(pqb_version, revision, 2, 2);
AT(pqb_version, build, 4, 4);

STARTS(pqb_shared, status, 0);
AT(pqb_shared, board, 248, 4);
AT(pqb_shared, sleep_milliseconds, 252, 4);
STARTS(pqb_shared, mailbox, 256);
STARTS(pqb_shared, layout, 7680);
AT(pqb_shared, app_state, 8192, 1240);

AT(pqb_status, format_version, 0, 2);
AT(pqb_status, size, 2, 2);
AT(pqb_status, version, 4, 8);
AT(pqb_status, counter, 12, 4);
AT(pqb_status, epoch, 16, 4);
AT(pqb_status, failure, 20, 2);
AT(pqb_status, last_failure, 22, 2);
AT(pqb_status, cause, 24, 1);
AT(pqb_status, warm, 25, 1);
AT(pqb_status, battery, 26, 1);
AT(pqb_status, threat, 27, 1);
AT(pqb_status, admission, 28, 1);
AT(pqb_status, mode, 29, 1);
AT(pqb_status, why, 30, 1);
AT(pqb_status, update, 31, 1);
AT(pqb_status, trial, 32, 1);
AT(pqb_status, may_check_in, 33, 1);
AT(pqb_status, watchdog_seconds, 34, 2);
AT(pqb_status, image_digest, 36, 32);
AT(pqb_status, stored_threat, 68, 1);
AT(pqb_status, handoff, 69, 1);
AT(pqb_status, noted_threat, 70, 1);
AT(pqb_status, rejections, 71, 1);

AT(pqb_mailbox, magic, 0, 4);
AT(pqb_mailbox, request, 4, 4);
AT(pqb_mailbox, argument, 8, 4);
AT(pqb_mailbox, result, 12, 4);
AT(pqb_mailbox, size, 16, 4);
AT(pqb_mailbox, data, 20, 4608);

AT(pqb_offer, size, 0, 4);
AT(pqb_offer, version, 4, 8);
AT(pqb_offer, blob, 12, 32);
AT(pqb_offer, key, 44, 32);

AT(pqb_app_state, checkin, 0, 4);
AT(pqb_app_state, bytes, 40, 1024);
AT(pqb_app_state, short_checkin.state, 1064, 4);
AT(pqb_app_state, short_checkin.offer, 1068, 76);
AT(pqb_app_state, short_checkin.exchange.key, 1144, 32);
AT(pqb_app_state, short_checkin.exchange.message, 1176, 48);

AT(pqb_layout_record, mark, 0, 16);
STARTS(pqb_layout_record, layout, 16);

AT(pqb_region, offset, 0, 4);
AT(pqb_region, size, 4, 4);

AT(pqb_partition, name, 0, 16);
AT(pqb_partition, region, 16, 8);

AT(pqb_layout, sector_size, 0, 4);
AT(pqb_layout, write_unit, 4, 4);
AT(pqb_layout, erased, 8, 1);
AT(pqb_layout, primary, 12, 8);
AT(pqb_layout, secondary, 20, 8);
AT(pqb_layout, trailer_size, 28, 4);
AT(pqb_layout, spare_size, 32, 4);
AT(pqb_layout, bundles, 36, 16);
AT(pqb_layout, tables, 52, 8);
AT(pqb_layout, journal, 60, 8);
AT(pqb_layout, data, 68, 8);
AT(pqb_layout, partitions, 76, 192);

AT(pqb_root_key, set, 0, 1);
AT(pqb_root_key, key, 4, 64);

AT(pqb_identity, secret, 0, 32);
AT(pqb_identity, roots, 32, 136);
AT(pqb_identity, handoff, 168, 4);
AT(pqb_identity, development, 172, 4);
