#include "host/server/filter.h"

#include <linux/filter.h>
#include <netinet/udp.h>
#include <sys/socket.h>
#include <unistd.h>

/* In a message's first two bytes: the version, the high bit of the type, and the code's class. */
enum {
    KIND_MASK = 0xE0E0,
    KIND_REQUEST = 0x4000,
};

/* libcoap does not give out an endpoint's descriptor. -1 if there is none. */
static int find_socket(const coap_address_t *local) {
    for (int candidate = 0; candidate < getdtablesize(); candidate++) {
        coap_address_t bound;
        coap_address_init(&bound);
        int type = 0;
        if (getsockopt(candidate, SOL_SOCKET, SO_TYPE, &type, &(socklen_t){sizeof type}) == 0 &&
            type == SOCK_DGRAM && getsockname(candidate, &bound.addr.sa, &bound.size) == 0 &&
            coap_address_equals(&bound, local)) {
            return candidate;
        }
    }
    return -1;
}

int filter_attach(const coap_address_t *local) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_H | BPF_ABS, sizeof(struct udphdr)),
        BPF_STMT(BPF_ALU | BPF_AND, KIND_MASK),
        BPF_JUMP(BPF_JMP | BPF_JEQ, KIND_REQUEST, 0, 1),
        BPF_STMT(BPF_RET, UINT32_MAX), /* keep it whole */
        BPF_STMT(BPF_RET, 0),
    };
    const struct sock_fprog program = {sizeof steps / sizeof steps[0], steps};
    const int found = find_socket(local);
    return setsockopt(found, SOL_SOCKET, SO_ATTACH_FILTER, &program, sizeof program) == 0 ? found
                                                                                          : -1;
}
