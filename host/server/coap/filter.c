#include "host/server/coap/filter.h"

#include <linux/filter.h>
#include <netinet/udp.h>
#include <stdint.h>
#include <sys/socket.h>

/* In a message's first two bytes: the version, the high bit of the type, and the code's class. */
enum {
    KIND_MASK = 0xE0E0,
    KIND_REQUEST = 0x4000,
};

bool filter_attach(int socket) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_H | BPF_ABS, sizeof(struct udphdr)),
        BPF_STMT(BPF_ALU | BPF_AND, KIND_MASK),
        BPF_JUMP(BPF_JMP | BPF_JEQ, KIND_REQUEST, 0, 1),
        BPF_STMT(BPF_RET, UINT32_MAX), /* keep it whole */
        BPF_STMT(BPF_RET, 0),
    };
    const struct sock_fprog program = {sizeof steps / sizeof steps[0], steps};
    return setsockopt(socket, SOL_SOCKET, SO_ATTACH_FILTER, &program, sizeof program) == 0;
}
