/* Stands between one gdb session and the QEMU of each reset. It gives every new QEMU the session's
 * breakpoints and its last request, so that to gdb a reset is only a jump. */
#ifndef PQB_HOST_EMULATOR_DEBUGGER_H
#define PQB_HOST_EMULATOR_DEBUGGER_H

#include "host/emulator/gdb_line.h"

/* Start with {0}. A descriptor is 0 while it is not open. */
typedef struct {
    int listener;
    uint16_t port;
    gdb_line gdb;
    gdb_line qemu;
    int qemu_end;  /* for a new QEMU to inherit, until the first pump after it has started */
    bool attached; /* the connection has sent a packet, and so is a debugger's */
    bool killed;   /* QEMU was told to end, by gdb's `kill` or for the next reason */
    bool timed_out;

    buffer greeting; /* gdb's qSupported */
    buffer points;   /* the packets that set its breakpoints and watchpoints, each with a zero */
    buffer request;  /* the packet that QEMU has yet to answer; empty for none */
    bool must_stop;  /* the core runs only for a step, or was interrupted */

    bool running;
    double stopped_at;
    double stopped_for; /* in all, before that */
    double deadline;    /* by debugger_clock; 0 for none */
} debugger;

/* Listens on 127.0.0.1. The core stays stopped until a debugger has come and resumed it. */
bool debugger_open(debugger *self, uint16_t port);

/* Makes `qemu_end`, for a QEMU that starts with its core stopped. Unless `timeout` is 0, that QEMU
 * is ended once its core has run for so many seconds. */
bool debugger_begin_reset(debugger *self, double timeout);

/* Passes on what is waiting, or comes within this time. */
void debugger_pump(debugger *self, int milliseconds);

/* process_clock, less the time that the core was stopped. `self` may be NULL. */
double debugger_clock(const debugger *self);

/* Tells gdb that the program has ended, with this status. */
void debugger_report_exit(debugger *self, int status);

void debugger_close(debugger *self);
#define AUTO_DEBUGGER __attribute__((cleanup(debugger_close))) debugger

#endif
