#ifndef PQB_LIB_FORMAT_LAYOUT_H
#define PQB_LIB_FORMAT_LAYOUT_H

#include "pqboot/port.h"

/* Whether a layout keeps the rules in pqboot/port.h: sizes, alignment and no overlaps. */
bool pqb_layout_valid(const pqb_layout *layout);

#endif
