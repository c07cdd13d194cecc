#include "lib/format/patch.h"

#include <stddef.h>

#include "lib/crypto/bytes.h"
#include "lib/format/crc32.h"
#include "pqboot/try.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words of `piece` are read in place");
typedef uint16_t __attribute__((may_alias)) halfword;

void pqb_patcher_begin(pqb_patcher *self, const pqb_patch_io *io, uint32_t position) {
    pqb_fill(self, 0, offsetof(pqb_patcher, piece));
    pqb_copy(&self->io, io, sizeof *io);
    self->position = position;
    self->segment_position = position;
}

/* Reads the base's next bytes into the free part of `piece`. */
static pqb_err load(pqb_patcher *self, uint32_t wanted) {
    const uint32_t at = self->base_at;
    const uint32_t base_size = self->header[PQB_SEGMENT_BASE_SIZE];
    self->loaded = pqb_min(wanted, PQB_PATCH_PIECE - self->used);
    self->base_at += self->loaded;
    self->base_word = 0;
    return at <= base_size && self->loaded <= base_size - at
               ? self->io.read_base(self->io.context, at, self->piece + self->used, self->loaded)
               : PQB_ERR_PATCH_DAMAGED;
}

static pqb_err check_base(pqb_patcher *self) {
    uint32_t crc = 0;
    uint32_t left = self->header[PQB_SEGMENT_BASE_SIZE];
    if (left > self->io.base_limit) {
        return PQB_ERR_PATCH_BASE;
    }
    for (; left != 0; left -= self->loaded) {
        PQB_TRY(load(self, left));
        crc = pqb_crc32(crc, self->piece, self->loaded);
    }
    return crc == self->header[PQB_SEGMENT_BASE_CRC] ? PQB_OK : PQB_ERR_PATCH_BASE;
}

/* The header's bytes are in `piece`. */
static pqb_err begin_segment(pqb_patcher *self) {
    uint32_t *header = self->header;
    const bool is_first = header[PQB_SEGMENT_MAGIC] == 0;
    for (uint32_t i = 0; i < PQB_SEGMENT_WORDS; i++) {
        const uint32_t word = ((const pqb_word *)self->piece)[i];
        if (!is_first && i <= PQB_SEGMENT_TARGET_SIZE && word != header[i]) {
            return PQB_ERR_PATCH_DAMAGED;
        }
        header[i] = word;
    }
    const uint32_t start = header[PQB_SEGMENT_START];
    const bool resumes = is_first && self->segment_position != 0;
    if (header[PQB_SEGMENT_MAGIC] != PQB_PATCH_MAGIC || (!resumes && start != self->written) ||
        start % PQB_PATCH_PAGE != 0 || start >= header[PQB_SEGMENT_END] ||
        header[PQB_SEGMENT_END] > header[PQB_SEGMENT_TARGET_SIZE] ||
        header[PQB_SEGMENT_PACKED] == 0) {
        return PQB_ERR_PATCH_DAMAGED;
    }
    if (header[PQB_SEGMENT_TARGET_SIZE] > self->io.target_limit) {
        return PQB_ERR_IMAGE_SIZE;
    }
    if (is_first) {
        self->first_offset = start;
        PQB_TRY(check_base(self));
    }
    pqb_fill(&self->crc, 0, offsetof(pqb_patcher, piece) - offsetof(pqb_patcher, crc));
    self->written = start;
    pqb_lzma_begin(&self->lzma);
    return PQB_OK;
}

static uint32_t still_to_make(const pqb_patcher *self) {
    return self->header[PQB_SEGMENT_END] - self->written - self->used;
}

/* So many more bytes of `piece` are made. */
static pqb_err advance(pqb_patcher *self, uint32_t count) {
    self->left -= count;
    self->used += count;
    const uint32_t size = self->used;
    if (size != PQB_PATCH_PIECE && still_to_make(self) != 0) {
        return PQB_OK;
    }
    self->crc = pqb_crc32(self->crc, self->piece, size);
    self->written += size;
    self->used = 0;
    return self->io.write_target(self->io.context, self->written - size, self->piece, size);
}

/* Of any two commands in a row, one makes a byte. So a patch cannot spin. */
static pqb_err begin_command(pqb_patcher *self, uint32_t kind, uint32_t count) {
    if (count == 0 || still_to_make(self) == 0 ||
        (kind == PQB_COMMAND_SEEK && self->kind == PQB_COMMAND_SEEK)) {
        return PQB_ERR_PATCH_DAMAGED;
    }
    self->kind = kind;
    if (kind == PQB_COMMAND_SEEK) {
        self->base_at += count % 2 == 0 ? count / 2 : 0 - count / 2;
        return PQB_OK;
    }
    self->left = pqb_min(count, still_to_make(self));
    while (kind == PQB_COMMAND_COPY && self->left != 0) {
        PQB_TRY(load(self, self->left));
        PQB_TRY(advance(self, self->loaded));
    }
    self->loaded = 0;
    return PQB_OK;
}

static pqb_err take_number(pqb_patcher *self, uint8_t byte) {
    if (self->shift == 28 && byte > 15) {
        return PQB_ERR_PATCH_DAMAGED;
    }
    const uint32_t number = self->number | (byte & 127U) << self->shift;
    const bool goes_on = byte > 127;
    self->number = goes_on ? number : 0;
    self->shift = goes_on ? self->shift + 7 : 0;
    return goes_on ? PQB_OK : begin_command(self, number & 3, number >> 2);
}

static void add_to_base(pqb_patcher *self, uint8_t byte) {
    uint8_t *last = self->piece + self->used;
    self->loaded--;
    self->base_word = self->base_word >> 8 | (uint32_t)*last << 24;
    *last += byte;
    if (pqb_is_jump(self->base_word) && self->used % 2 != 0) {
        const pqb_jump jump = {self->base_word, self->base_at - self->loaded - 4,
                               self->written + self->used - 3};
        halfword *halves = (halfword *)(last - 3);
        const uint32_t word =
            pqb_jump_convert(&self->jumps, &jump, halves[0] | (uint32_t)halves[1] << 16, true);
        halves[0] = (uint16_t)word;
        halves[1] = (uint16_t)(word >> 16);
        self->base_word = 0;
    }
}

static pqb_err take_unpacked(pqb_patcher *self, uint8_t byte) {
    if (self->left == 0) {
        return take_number(self, byte);
    }
    if (self->kind == PQB_COMMAND_ADD) {
        if (self->loaded == 0) {
            PQB_TRY(load(self, self->left));
        }
        add_to_base(self, byte);
    } else {
        self->piece[self->used] = byte;
    }
    return advance(self, 1);
}

static pqb_err take_packed(pqb_patcher *self, uint8_t byte) {
    pqb_lzma *lzma = &self->lzma;
    pqb_lzma_give(lzma, byte);
    const bool is_last = lzma->given == self->header[PQB_SEGMENT_PACKED];
    while (is_last || pqb_lzma_is_full(lzma)) {
        const int32_t size = pqb_lzma_next(lzma);
        if (size == PQB_LZMA_END && is_last && self->shift == 0 && still_to_make(self) == 0 &&
            self->crc == self->header[PQB_SEGMENT_CRC]) {
            self->segment_position = self->position;
            return PQB_OK;
        }
        if (size <= 0) {
            return PQB_ERR_PATCH_DAMAGED;
        }
        for (uint32_t distance = (uint32_t)size; distance != 0; distance--) {
            PQB_TRY(take_unpacked(self, pqb_lzma_output(lzma, distance)));
        }
    }
    return PQB_OK;
}

pqb_err pqb_patcher_add(pqb_patcher *self, const uint8_t *data, uint32_t size) {
    for (uint32_t i = 0; i < size; i++) {
        const uint32_t into = self->position++ - self->segment_position;
        if (into >= PQB_SEGMENT_HEADER_SIZE) {
            PQB_TRY(take_packed(self, data[i]));
            continue;
        }
        self->piece[into] = data[i];
        if (into == PQB_SEGMENT_HEADER_SIZE - 1) {
            PQB_TRY(begin_segment(self));
        }
    }
    return PQB_OK;
}

bool pqb_patcher_is_done(const pqb_patcher *self) {
    return self->position == self->segment_position && self->written != 0 &&
           self->written == self->header[PQB_SEGMENT_TARGET_SIZE];
}
