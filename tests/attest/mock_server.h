/* The server's half of one check-in, with OpenSSL's cryptography. */
#ifndef PQB_TESTS_ATTEST_MOCK_SERVER_H
#define PQB_TESTS_ATTEST_MOCK_SERVER_H

#include "host/image/container.h"
#include "host/image/keys/key_set.h"
#include "lib/format/protocol.h"

typedef struct {
    uint8_t plain[PQB_CHECKIN_PLAIN_SIZE];
    uint8_t response[PQB_RESPONSE_SIZE];
} mock_exchange;

/* Opens a request and seals `answer` for it. False if the request does not open. */
bool mock_serve(const key_set *keys, span request, const pqb_response *answer, mock_exchange *out);

#endif
