#include "host/server/coap/exchange.h"

static bool add_number(coap_pdu_t *pdu, bool wanted, coap_option_num_t option, uint32_t value) {
    uint8_t bytes[4];
    return !wanted || coap_add_option(pdu, option, coap_encode_var_safe(bytes, sizeof bytes, value),
                                      bytes) != 0;
}

static uint32_t block_bits(const coap_block_t *block) {
    return block->num << 4 | (uint32_t)block->m << 3 | block->szx;
}

static bool add_block2(const exchange *self, coap_pdu_t *out) {
    coap_block_t block = self->block2;
    const bool wanted = self->has_block2 || self->body_size > block_size(&block);
    return self->payload == NULL || !wanted ||
           coap_write_block_opt(&block, COAP_OPTION_BLOCK2, out, self->body_size) > 0;
}

static bool add_payload(const exchange *self, coap_pdu_t *out) {
    return self->payload == NULL ||
           coap_add_block(out, self->body_size - block_offset(&self->block2), self->payload, 0,
                          self->block2.szx) != 0;
}

static bool add_echo(const exchange *self, coap_pdu_t *out) {
    uint8_t echo[ECHO_SIZE];
    return echo_make(self->challenges, self->now, &self->from, echo) &&
           coap_add_option(out, COAP_OPTION_ECHO, sizeof echo, echo) != 0;
}

/* Every success but a short check-in's carries a new Echo value, so a client that passes each one
 * on is never challenged, and the server need not remember who has echoed. Without Max-Age a cache
 * would keep an error for a minute, and give a challenge back to the request that meets it. */
static bool write_answer(const exchange *self, coap_pdu_code_t code, coap_pdu_t *out) {
    if (COAP_RESPONSE_CLASS(code) != 2) {
        return add_number(out, true, COAP_OPTION_MAXAGE,
                          code == COAP_RESPONSE_CODE_TOO_MANY_REQUESTS ? 1 : 0) &&
               add_number(out, self->size1 != 0, COAP_OPTION_SIZE1, self->size1) &&
               (code != COAP_RESPONSE_CODE_UNAUTHORIZED || add_echo(self, out));
    }
    return add_number(out, self->has_format && self->payload != NULL, COAP_OPTION_CONTENT_FORMAT,
                      COAP_MEDIATYPE_APPLICATION_OCTET_STREAM) &&
           add_number(out, self->has_max_age, COAP_OPTION_MAXAGE, self->max_age) &&
           add_block2(self, out) &&
           add_number(out, self->has_block1, COAP_OPTION_BLOCK1, block_bits(&self->block1)) &&
           add_number(out, self->size2 != 0, COAP_OPTION_SIZE2, self->size2) &&
           (self->short_reply != NULL || add_echo(self, out)) && add_payload(self, out);
}

void exchange_answer(const exchange *self, coap_pdu_code_t code, coap_pdu_t *out) {
    coap_pdu_set_code(out,
                      write_answer(self, code, out) ? code : COAP_RESPONSE_CODE_INTERNAL_ERROR);
}
