/* What an emulated board gives the application's link: a serial line, and the host's time. */
#ifndef PQB_PORTS_QEMU_COMMON_LINK_UART_H
#define PQB_PORTS_QEMU_COMMON_LINK_UART_H

#include <stdbool.h>
#include <stdint.h>

/* False if the line is not fitted. */
bool pqb_harness_link_start(void);
void pqb_harness_link_put(uint8_t byte);
/* False if no byte waits. */
bool pqb_harness_link_get(uint8_t *byte);

uint64_t pqb_harness_link_nanoseconds(void);
/* Idles until a byte comes or the deadline passes. It may return early. */
void pqb_harness_link_idle(uint64_t deadline);

#endif
