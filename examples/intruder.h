/* The intruder's attempts that only make sense under the `monitor` hand-off. */
#ifndef PQB_EXAMPLES_INTRUDER_H
#define PQB_EXAMPLES_INTRUDER_H

#include <stdint.h>

/* Has the monitor write and erase the sector at this flash offset. */
void intrude_by_flash_calls(const char *object, uint32_t offset);

void intrude_on_monitor(void);

#endif
