#include "host/server/coap/options.h"

#include <string.h>

span option_value(const coap_pdu_t *request, coap_option_num_t number) {
    coap_opt_iterator_t iterator;
    const coap_opt_t *option = coap_check_option(request, number, &iterator);
    return option != NULL ? (span){coap_opt_value(option), coap_opt_length(option)} : (span){0};
}

int64_t option_number(const coap_pdu_t *request, coap_option_num_t number) {
    const span value = option_value(request, number);
    return value.data != NULL ? (int64_t)coap_decode_var_bytes(value.data, value.size) : -1;
}

bool option_block(const coap_pdu_t *request, coap_option_num_t number, bool *present,
                  coap_block_t *block) {
    *present = option_value(request, number).data != NULL;
    *block = (coap_block_t){.szx = COAP_MAX_BLOCK_SZX};
    return !*present || coap_get_block(request, number, block) != 0;
}

bool option_tags(const coap_pdu_t *request, upload_key *key) {
    coap_opt_iterator_t iterator;
    size_t used = 0;
    (void)coap_option_iterator_init(request, &iterator, COAP_OPT_ALL);
    for (const coap_opt_t *option; (option = coap_option_next(&iterator)) != NULL;) {
        const size_t size = coap_opt_length(option);
        if (iterator.number != COAP_OPTION_RTAG) {
            continue;
        }
        if (1 + size > sizeof key->tags - used) {
            return false;
        }
        key->tags[used] = (uint8_t)(1 + size);
        memcpy(key->tags + used + 1, coap_opt_value(option), size);
        used += 1 + size;
    }
    return true;
}

static bool is_understood(const coap_pdu_t *request, coap_option_num_t number, bool repeated) {
    switch (number) {
    case COAP_OPTION_URI_PATH:
    case COAP_OPTION_URI_QUERY:
        return true;
    case COAP_OPTION_URI_HOST:
    case COAP_OPTION_URI_PORT:
    case COAP_OPTION_ACCEPT:
    case COAP_OPTION_BLOCK2:
        return !repeated;
    case COAP_OPTION_BLOCK1:
        return !repeated && coap_pdu_get_code(request) == COAP_REQUEST_CODE_POST;
    default:
        return number % 2 == 0;
    }
}

bool options_are_understood(const coap_pdu_t *request) {
    coap_opt_iterator_t iterator;
    (void)coap_option_iterator_init(request, &iterator, COAP_OPT_ALL);
    for (coap_option_num_t last = 0; coap_option_next(&iterator) != NULL; last = iterator.number) {
        if (!is_understood(request, iterator.number, iterator.number == last)) {
            return false;
        }
    }
    return true;
}
