/* Takes the tag of an image's wake program from the very bytes that a scan hashes. */
#ifndef PQB_LIB_VERIFY_WAKE_SCAN_H
#define PQB_LIB_VERIFY_WAKE_SCAN_H

#include "lib/verify/scan.h"

/* pqb_image_read_prefix into scan->image, which also fills in *scan->wake. */
pqb_err pqb_wake_scan_prefix(pqb_image_reader *reader, pqb_scan *scan);

#endif
