/* Making and using a prepared key, whose format mldsa_key.h gives. */
#include "lib/crypto/mldsa_key.h"
#include "lib/crypto/mldsa_table.h"

enum {
    FORMAT_VERSION = 1,
    TAG_SIZE = 4,
    HEADER_SIZE = TAG_SIZE + PQB_MLDSA_TR_SIZE,
    STRIPS_IN_ROW = PQB_MLDSA_N / PQB_MLDSA_STRIP_LENGTH,
};

static uint32_t tag(const pqb_mldsa_params *params) {
    return FORMAT_VERSION | (uint32_t)params->set << 8;
}

static uint32_t entries(const pqb_mldsa_params *params) {
    return params->columns + 1U;
}

static uint32_t row_offset(const pqb_mldsa_params *params, uint32_t row) {
    return HEADER_SIZE + row * STRIPS_IN_ROW * pqb_mldsa_strip_size(entries(params));
}

uint32_t pqb_mldsa_prepared_size(pqb_mldsa_set set) {
    const pqb_mldsa_params *params = pqb_mldsa_find_params(set);
    return params == NULL ? 0 : row_offset(params, params->rows);
}

static bool write_header(const pqb_mldsa_params *params, const pqb_source *public_key,
                         const pqb_sink *out, pqb_mldsa_memory *memory) {
    uint8_t *header = (uint8_t *)&memory->product;
    pqb_store_le32(header, tag(params));
    return pqb_mldsa_streamed_form.read_tr(params, public_key, header + TAG_SIZE, memory) &&
           out->write(out->context, header, HEADER_SIZE);
}

static bool write_row(const pqb_mldsa_params *params, const pqb_source *public_key, uint32_t row,
                      const pqb_sink *out, pqb_mldsa_memory *memory) {
    for (uint32_t column = 0; column < entries(params); column++) {
        if (!pqb_mldsa_expand_entry(params, public_key, row, column, &memory->vector[column])) {
            return false;
        }
    }
    pqb_mldsa_reduce(&memory->vector[params->columns]);

    pqb_word *strip = (pqb_word *)&memory->scratch;
    for (uint32_t first = 0; first < PQB_MLDSA_N; first += PQB_MLDSA_STRIP_LENGTH) {
        pqb_mldsa_pack_strip(strip, memory->vector, entries(params), first);
        if (!out->write(out->context, strip, pqb_mldsa_strip_size(entries(params)))) {
            return false;
        }
    }
    return true;
}

bool pqb_mldsa_prepare(pqb_mldsa_set set, const pqb_source *public_key, const pqb_sink *out,
                       pqb_mldsa_work *work) {
    const pqb_mldsa_params *params = pqb_mldsa_find_params(set);
    pqb_mldsa_memory *memory = (pqb_mldsa_memory *)work;
    if (params == NULL || !write_header(params, public_key, out, memory)) {
        return false;
    }
    for (uint32_t row = 0; row < params->rows; row++) {
        if (!write_row(params, public_key, row, out, memory)) {
            return false;
        }
    }
    return true;
}

static bool read_header(const pqb_mldsa_params *params, const pqb_source *key,
                        uint8_t tr[PQB_MLDSA_TR_SIZE], pqb_mldsa_memory *memory) {
    const uint8_t *header = pqb_source_view(key, 0, &memory->scratch, HEADER_SIZE);
    if (header == NULL || (uintptr_t)header % 4 != 0 || pqb_load_le32(header) != tag(params)) {
        return false;
    }
    pqb_copy(tr, header + TAG_SIZE, PQB_MLDSA_TR_SIZE);
    return true;
}

static bool multiply_row(const pqb_mldsa_params *params, const pqb_source *key, uint32_t row,
                         pqb_mldsa_memory *memory) {
    const uint32_t size = pqb_mldsa_strip_size(entries(params));
    uint32_t offset = row_offset(params, row);
    for (uint32_t first = 0; first < PQB_MLDSA_N; first += PQB_MLDSA_STRIP_LENGTH, offset += size) {
        const pqb_word *strip = pqb_source_view(key, offset, &memory->scratch, size);
        if (strip == NULL || pqb_mldsa_strip_is_blank(strip)) {
            return false;
        }
        pqb_mldsa_multiply_strip(&memory->product, strip, memory->vector, entries(params), first);
    }
    return true;
}

const pqb_mldsa_key_form pqb_mldsa_prepared_form = {read_header, multiply_row};
