#include "host/image/patch/segments.h"

#include <lzma.h>
#include <string.h>

#include "lib/format/patch.h"

enum {
    /* A shorter run of equal bytes costs less as zeros within an ADD than as a command. */
    LEAST_COPY = 512,
    /* A segment ends at the first page's end past this. The encoder then still holds about a page,
     * and another may just have gone in. */
    SEGMENT_FULL = SEGMENT_MAX_SIZE - 5 * PQB_PATCH_PAGE / 2,
};

typedef struct {
    span base;
    span target;
    buffer *patch;
    uint32_t base_crc;
    lzma_stream stream;
    bool failed;
    size_t position; /* of the open segment in the patch */
    uint32_t start;  /* of its part of the target */
    uint32_t made;   /* how much of the target has its commands */
    int64_t base_at;
    pqb_jumps jumps;
} packer;

static void pack(packer *self, const uint8_t *bytes, size_t size, lzma_action action) {
    lzma_stream *stream = &self->stream;
    lzma_ret result = LZMA_OK;
    stream->next_in = bytes;
    stream->avail_in = size;
    while (!self->failed && result == LZMA_OK && (stream->avail_in != 0 || action == LZMA_FINISH)) {
        uint8_t out[4096];
        stream->next_out = out;
        stream->avail_out = sizeof out;
        result = lzma_code(stream, action);
        buffer_append(self->patch, out, sizeof out - stream->avail_out);
        self->failed = result != LZMA_OK && result != LZMA_STREAM_END;
    }
    stream->next_in = NULL;
    stream->next_out = NULL;
}

static void open_segment(packer *self) {
    lzma_options_lzma options = {
        .dict_size = PQB_LZMA_WINDOW, .mode = LZMA_MODE_NORMAL, .nice_len = 273, .mf = LZMA_MF_BT2};
    const lzma_filter filters[] = {{LZMA_FILTER_LZMA1, &options}, {LZMA_VLI_UNKNOWN, NULL}};
    self->failed |= lzma_raw_encoder(&self->stream, filters) != LZMA_OK;
    self->position = self->patch->size;
    self->start = self->made;
    self->base_at = 0;
    self->jumps = (pqb_jumps){0};
    buffer_extend(self->patch, 0, PQB_SEGMENT_HEADER_SIZE);
}

static void close_segment(packer *self) {
    pack(self, NULL, 0, LZMA_FINISH);
    const uint32_t header[PQB_SEGMENT_WORDS] = {
        [PQB_SEGMENT_MAGIC] = PQB_PATCH_MAGIC,
        [PQB_SEGMENT_BASE_SIZE] = (uint32_t)self->base.size,
        [PQB_SEGMENT_BASE_CRC] = self->base_crc,
        [PQB_SEGMENT_TARGET_SIZE] = (uint32_t)self->target.size,
        [PQB_SEGMENT_START] = self->start,
        [PQB_SEGMENT_END] = self->made,
        [PQB_SEGMENT_CRC] =
            lzma_crc32(self->target.data + self->start, self->made - self->start, 0),
        [PQB_SEGMENT_PACKED] = (uint32_t)self->stream.total_out};
    for (size_t i = 0; i < PQB_SEGMENT_WORDS; i++) {
        pqb_store_le32(self->patch->data + self->position + 4 * i, header[i]);
    }
}

static void pack_number(packer *self, pqb_command kind, uint64_t count) {
    uint8_t bytes[LZMA_VLI_BYTES_MAX];
    size_t size = 0;
    self->failed |= lzma_vli_encode(count << 2 | kind, NULL, bytes, &size, sizeof bytes) != LZMA_OK;
    pack(self, bytes, size, LZMA_RUN);
}

static void begin_command(packer *self, pqb_command kind, uint32_t end, int32_t shift) {
    if (kind != PQB_COMMAND_INSERT) {
        const int64_t move = (int64_t)self->made + shift - self->base_at;
        if (move != 0) {
            pack_number(self, PQB_COMMAND_SEEK, (uint64_t)(move > 0 ? 2 * move : 1 - 2 * move));
        }
        self->base_at = (int64_t)end + shift;
    }
    pack_number(self, kind, end - self->made);
}

/* A jump counts if it is at an even offset, and within one command and one of the decoder's pieces.
 */
static void subtract_base(packer *self, uint8_t *bytes, uint32_t size, uint32_t base_at) {
    const uint8_t *base = self->base.data + base_at;
    for (uint32_t i = self->made % 2; i + 4 <= size; i += 2) {
        const pqb_jump jump = {pqb_load_le32(base + i), base_at + i, self->made + i};
        if (pqb_is_jump(jump.base_word) &&
            jump.target_at % PQB_PATCH_PIECE <= PQB_PATCH_PIECE - 4) {
            pqb_store_le32(bytes + i,
                           pqb_jump_convert(&self->jumps, &jump, pqb_load_le32(bytes + i), false));
            i += 2;
        }
    }
    for (uint32_t i = 0; i < size; i++) {
        bytes[i] -= base[i];
    }
}

/* Packs what follows a command, for at most a page. */
static void pack_bytes(packer *self, pqb_command kind, uint32_t size, int32_t shift) {
    uint8_t bytes[PQB_PATCH_PAGE];
    memcpy(bytes, self->target.data + self->made, size);
    if (kind == PQB_COMMAND_ADD) {
        subtract_base(self, bytes, size, self->made + (uint32_t)shift);
    }
    pack(self, bytes, kind == PQB_COMMAND_COPY ? 0 : size, LZMA_RUN);
    self->made += size;
}

/* Makes the target up to `end` with one command, or with one in each segment that it reaches. */
static void make_until(packer *self, pqb_command kind, uint32_t end, int32_t shift) {
    for (bool has_begun = false; self->made < end; has_begun = true) {
        if (self->made % PQB_PATCH_PAGE == 0 && self->stream.total_out >= SEGMENT_FULL) {
            close_segment(self);
            open_segment(self);
            has_begun = false;
        }
        if (!has_begun) {
            begin_command(self, kind, end, shift);
        }
        pack_bytes(self, kind,
                   pqb_min(end - self->made, PQB_PATCH_PAGE - self->made % PQB_PATCH_PAGE), shift);
    }
}

static void make_near_copy(packer *self, const near_copy *copy) {
    make_until(self, PQB_COMMAND_INSERT, (uint32_t)copy->start, 0);
    for (int32_t at = copy->start, run = at; at <= copy->end; at++) {
        if (at < copy->end && self->target.data[at] == self->base.data[at + copy->shift]) {
            continue;
        }
        if (at - run >= LEAST_COPY || at - run == copy->end - copy->start) {
            make_until(self, PQB_COMMAND_ADD, (uint32_t)run, copy->shift);
            make_until(self, PQB_COMMAND_COPY, (uint32_t)at, copy->shift);
        }
        run = at + 1;
    }
    make_until(self, PQB_COMMAND_ADD, (uint32_t)copy->end, copy->shift);
}

bool segments_write(span base, span target, span copies, buffer *patch) {
    packer self = {.base = base,
                   .target = target,
                   .patch = patch,
                   .base_crc = lzma_crc32(base.data, base.size, 0),
                   .stream = LZMA_STREAM_INIT};
    open_segment(&self);
    for (size_t i = 0; i < copies.size / sizeof(near_copy); i++) {
        make_near_copy(&self, (const near_copy *)copies.data + i);
    }
    make_until(&self, PQB_COMMAND_INSERT, (uint32_t)target.size, 0);
    close_segment(&self);
    lzma_end(&self.stream);
    return !self.failed || FAIL(ERROR_INTERNAL, "liblzma cannot compress the patch");
}
