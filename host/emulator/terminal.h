/* A pseudo-terminal for a device's UART. It outlives each reset, so clients see one serial port. */
#ifndef PQB_HOST_EMULATOR_TERMINAL_H
#define PQB_HOST_EMULATOR_TERMINAL_H

#include <stdbool.h>

/* Start with {0}. A descriptor is 0 while it is not open. */
typedef struct {
    int device_end;
    int client_end;   /* held open, so that the line stays up between clients */
    char path[32];    /* what a client opens */
    const char *link; /* the symbolic link that was made to `path`, or NULL */
} terminal;

/* Opens a raw terminal. `link` is NULL, or where to make a symbolic link to it, which is removed
 * on closing or on a signal that ends the program. */
bool terminal_open(terminal *self, const char *link);

/* First gives a client a moment to read the device's last output. */
void terminal_close(terminal *self);
#define AUTO_TERMINAL __attribute__((cleanup(terminal_close))) terminal

#endif
