#include "client/coap_exchange.h"

#include "lib/crypto/bytes.h"
#include "lib/crypto/chacha20.h"
#include "pqboot/try.h"

enum {
    ID_ROUNDS = 4,
    MAX_CHALLENGES = 3,
    MAX_PATIENCE_MS = 24 * 60 * 60 * 1000,
    ROUND_TRIPS = 3, /* in a timeout */
};
_Static_assert((int)PQB_COAP_SEED_SIZE == (int)PQB_CHACHA20_KEY_SIZE, "the seed is a key");

void pqb_coap_random(pqb_coap *coap, void *out, uint32_t size) {
    static const uint8_t nonce[PQB_CHACHA20_NONCE_SIZE];
    uint8_t stream[PQB_CHACHA20_BLOCK];
    pqb_fill(stream, 0, sizeof stream);
    pqb_chacha20(coap->seed, nonce, 0, stream, sizeof stream);
    pqb_copy(coap->seed, stream, PQB_COAP_SEED_SIZE);
    pqb_copy(out, stream + PQB_COAP_SEED_SIZE, size);
    pqb_wipe(stream, sizeof stream);
}

static bool are_valid(const pqb_coap_settings *settings) {
    const uint32_t block = settings->block_size;
    return block >= PQB_COAP_MIN_BLOCK && block <= PQB_COAP_MAX_BLOCK &&
           (block & (block - 1)) == 0 && settings->least_ms != 0 &&
           settings->least_ms <= settings->first_ms && settings->first_ms <= settings->longest_ms &&
           settings->longest_ms <= settings->patience_ms &&
           settings->patience_ms <= MAX_PATIENCE_MS;
}

pqb_err pqb_coap_begin(pqb_coap *coap) {
    if (coap->link == NULL || coap->seed == NULL || !are_valid(&coap->settings)) {
        return PQB_ERR_APP_USAGE;
    }
    pqb_fill(&coap->transfer, 0, sizeof coap->transfer);
    coap->transfer.block_size = coap->transfer.largest = coap->settings.block_size;
    pqb_coap_random(coap, coap->transfer.id_key, sizeof coap->transfer.id_key);
    if (coap->timeout_ms == 0) {
        coap->timeout_ms = coap->settings.first_ms;
    }
    if (coap->link->renew != NULL) {
        coap->link->renew(coap->link->context);
    }
    return PQB_OK;
}

/* A Feistel permutation, whose key belongs to the transfer. */
static uint16_t permute(const pqb_coap *coap, uint16_t count) {
    uint8_t halves[2] = {(uint8_t)count, (uint8_t)(count >> 8)};
    for (uint32_t round = 0; round < ID_ROUNDS; round++) {
        const uint8_t nonce[PQB_CHACHA20_NONCE_SIZE] = {halves[round % 2]};
        pqb_chacha20(coap->transfer.id_key, nonce, round, &halves[1 - round % 2], 1);
    }
    return pqb_load_le16(halves);
}

/* A server takes a repeated id for a duplicate, so ids are not drawn one by one. They are a
 * permuted count. But a short check-in needs only one, so the first is two bytes of the key, and
 * trades places with the count that would give it again. */
static uint16_t next_id(pqb_coap *coap) {
    const uint16_t count = coap->transfer.messages++;
    const uint16_t first = pqb_load_le16(coap->transfer.id_key);
    if (count == 0) {
        return first;
    }
    const uint16_t id = permute(coap, count);
    return id != first ? id : permute(coap, 0);
}

static uint32_t now(const pqb_coap *coap) {
    return coap->link->milliseconds(coap->link->context);
}

/* If this is lost, the server only sends its message again. */
static void send_empty(const pqb_coap *coap, pqb_coap_type type, uint16_t id) {
    const pqb_coap_message message = {.type = type, .id = id};
    uint8_t datagram[PQB_COAP_HEADER_SIZE];
    (void)coap->link->send(coap->link->context, datagram,
                           pqb_coap_write(&message, datagram, sizeof datagram));
}

typedef enum {
    HEARD_NOTHING,
    HEARD_ACKNOWLEDGEMENT, /* the response will come separately */
    HEARD_RESPONSE,
    HEARD_RESET,
} hearing;

/* What a message means for the request. A confirmable one is acknowledged or rejected. */
static hearing hear(pqb_coap *coap, const pqb_coap_message *request,
                    const pqb_coap_message *message) {
    const bool responds =
        message->code >= PQB_COAP_SUCCESS && message->code < PQB_COAP_RESERVED &&
        message->token.size == request->token.size &&
        pqb_equal(message->token.data, request->token.data, request->token.size) == PQB_VALID;
    if (message->type == PQB_COAP_ACK || message->type == PQB_COAP_RST) {
        if (message->id != request->id) {
            return HEARD_NOTHING;
        }
        if (message->code == PQB_COAP_EMPTY) {
            return message->type == PQB_COAP_ACK ? HEARD_ACKNOWLEDGEMENT : HEARD_RESET;
        }
        return responds && message->type == PQB_COAP_ACK ? HEARD_RESPONSE : HEARD_NOTHING;
    }
    if (message->type == PQB_COAP_CON) {
        if (responds && !message->not_understood) {
            coap->transfer.has_acknowledged = true;
            coap->transfer.acknowledged = message->id;
        }
        const bool known =
            coap->transfer.has_acknowledged && coap->transfer.acknowledged == message->id;
        send_empty(coap, known ? PQB_COAP_ACK : PQB_COAP_RST, message->id);
    }
    return responds ? HEARD_RESPONSE : HEARD_NOTHING;
}

/* Listens for `wait_ms`, or until something concerns the request. */
static pqb_err listen_for(pqb_coap *coap, const pqb_coap_message *request, uint32_t wait_ms,
                          pqb_coap_message *response, hearing *heard) {
    const uint32_t start = now(coap);
    *heard = HEARD_NOTHING;
    for (uint32_t spent = 0; spent < wait_ms && *heard == HEARD_NOTHING;
         spent = now(coap) - start) {
        uint32_t size = 0;
        if (!coap->link->receive(coap->link->context, coap->received, sizeof coap->received,
                                 wait_ms - spent, &size)) {
            return PQB_ERR_LINK_DOWN;
        }
        if (pqb_coap_read(response, coap->received, size)) {
            *heard = hear(coap, request, response);
        } else if (response->has_header && response->type == PQB_COAP_CON) {
            send_empty(coap, PQB_COAP_RST, response->id);
        }
    }
    return PQB_OK;
}

/* After a retransmission it is not known which copy was answered, so the timeout only creeps up.
 * That finds a slower path, without mistaking loss for one. */
static void adapt_timeout(pqb_coap *coap, uint32_t transmissions, uint32_t spent_ms) {
    const uint32_t old = coap->timeout_ms;
    const uint32_t wanted =
        transmissions == 1 ? (old + ROUND_TRIPS * spent_ms) / 2 : old + old / 4 + 1;
    coap->timeout_ms = wanted < coap->settings.least_ms
                           ? coap->settings.least_ms
                           : pqb_min(wanted, coap->settings.longest_ms);
}

/* Sends the request in coap->sent until the server shows that it has it, and awaits the response.
 */
static pqb_err deliver(pqb_coap *coap, const pqb_coap_message *request, uint32_t size,
                       pqb_coap_message *response, uint32_t patience) {
    const uint32_t start = now(coap);
    uint32_t timeout = coap->timeout_ms;
    uint32_t transmissions = 0;
    bool acknowledged = false;
    uint8_t stretch; /* in 512ths */
    pqb_coap_random(coap, &stretch, sizeof stretch);
    for (uint32_t spent = 0; spent < patience; spent = now(coap) - start) {
        uint32_t wait = patience - spent;
        if (!acknowledged) {
            if (!coap->link->send(coap->link->context, coap->sent, size)) {
                return PQB_ERR_LINK_DOWN;
            }
            transmissions++;
            wait = pqb_min(wait, timeout + (uint32_t)((uint64_t)timeout * stretch / 512));
            timeout = pqb_min(2 * timeout, coap->settings.longest_ms);
        }
        hearing heard;
        PQB_TRY(listen_for(coap, request, wait, response, &heard));
        if (heard != HEARD_NOTHING && !acknowledged) {
            acknowledged = true;
            patience = coap->settings.patience_ms; /* it has arrived, so the server is only slow */
            adapt_timeout(coap, transmissions, now(coap) - start);
        }
        if (heard == HEARD_RESET) {
            return PQB_ERR_COAP_REFUSED;
        }
        if (heard == HEARD_RESPONSE) {
            return response->not_understood ? PQB_ERR_COAP_REPLY : PQB_OK;
        }
    }
    return PQB_ERR_COAP_TIMEOUT;
}

pqb_err pqb_coap_exchange_within(pqb_coap *coap, const pqb_coap_message *request,
                                 pqb_coap_message *response, uint32_t patience_ms) {
    uint8_t token[PQB_COAP_MAX_TOKEN];
    pqb_coap_message message = *request;
    message.type = PQB_COAP_CON;
    message.token = (pqb_coap_bytes){token, sizeof token};
    for (uint32_t challenges = 0; challenges <= MAX_CHALLENGES; challenges++) {
        pqb_coap_random(coap, token, sizeof token);
        message.id = next_id(coap);
        message.echo = (pqb_coap_bytes){coap->transfer.echo, coap->transfer.echo_size};
        const uint32_t size = pqb_coap_write(&message, coap->sent, sizeof coap->sent);
        if (size == 0) {
            return PQB_ERR_APP_USAGE;
        }
        PQB_TRY(deliver(coap, &message, size, response, patience_ms));
        if (response->echo.size != 0) {
            coap->transfer.echo_size = (uint8_t)response->echo.size;
            pqb_copy(coap->transfer.echo, response->echo.data, response->echo.size);
        }
        if (response->code != PQB_COAP_UNAUTHORIZED || response->echo.size == 0) {
            return PQB_OK;
        }
    }
    return PQB_ERR_COAP_REFUSED;
}

pqb_err pqb_coap_exchange(pqb_coap *coap, const pqb_coap_message *request,
                          pqb_coap_message *response) {
    return pqb_coap_exchange_within(coap, request, response, coap->settings.patience_ms);
}
