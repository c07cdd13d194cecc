/* The FU540's UARTs. */
#ifndef PQB_SIFIVE_UART_H
#define PQB_SIFIVE_UART_H

#include <stdbool.h>
#include <stdint.h>

/* `uart` is SIFIVE_UART or SIFIVE_LINK. */
void pqb_sifive_uart_put(uintptr_t uart, uint8_t byte);

/* False if no byte waits. */
bool pqb_sifive_uart_get(uintptr_t uart, uint8_t *byte);

/* Halts the core until a byte may have come, or one of the `others` in mie is pending. No trap is
 * taken while mstatus.MIE is clear. */
void pqb_sifive_uart_idle(uintptr_t uart, uintptr_t others);

#endif
