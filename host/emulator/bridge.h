/* Carries the frames of a device's serial link to one UDP server, and back. It outlives resets. */
#ifndef PQB_HOST_EMULATOR_BRIDGE_H
#define PQB_HOST_EMULATOR_BRIDGE_H

#include <sys/socket.h>

#include "host/provision/energy/profile.h"
#include "lib/format/link_frames.h"

/* Start with {0}. A descriptor is 0 while it is not open. */
typedef struct {
    struct sockaddr_storage server;
    socklen_t server_size;
    int udp;
    int device_end; /* of the serial line, for QEMU */
    int host_end;
    virt_frame_reader reader;
    bool heard;           /* the server has sent something */
    double refused_since; /* 0 until its host says that nothing listens */
    radio_traffic traffic;
} bridge;

/* `url` is coap://HOST, with a port or without. */
bool bridge_open(bridge *self, const char *url);

/* Passes on what is waiting, or comes within this time. */
void bridge_pump(bridge *self, int milliseconds);

/* Once the device has stopped: sends its last datagrams, drops what it did not read, and returns
 * the traffic since the reset before. */
radio_traffic bridge_end_reset(bridge *self);

void bridge_close(bridge *self);
#define AUTO_BRIDGE __attribute__((cleanup(bridge_close))) bridge

#endif
