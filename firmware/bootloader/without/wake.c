/* No wake programs: every boot is full, and an image that has one runs as a plain application. */
#include "firmware/bootloader/tickets.h"
#include "firmware/wake/path.h"
#include "lib/verify/wake_scan.h"

void pqb_wake_try(const pqb_inputs *inputs) {
    (void)inputs;
}

pqb_err pqb_wake_scan_prefix(pqb_image_reader *reader, pqb_scan *scan) {
    return pqb_image_read_prefix(reader, &scan->image);
}

void pqb_tickets_end(pqb_boot *boot) {
    (void)boot;
}

void pqb_tickets_pay(pqb_boot *boot, const pqb_costs *costs) {
    (void)boot;
    (void)costs;
}

void pqb_tickets_issue(pqb_boot *boot) {
    (void)boot;
}
