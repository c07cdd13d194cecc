/* A patch, and the decoder that applies one to a base to make its target.
 * docs/reference/patch-format.md has the bytes. A patch may be hostile: the decoder reads only the
 * base, writes only the target and only in order, and does work in proportion to the two. */
#ifndef PQB_LIB_FORMAT_PATCH_H
#define PQB_LIB_FORMAT_PATCH_H

#include "lib/format/lzma_decoder.h"
#include "lib/format/patch_jumps.h"
#include "pqboot/reason.h"

#define PQB_PATCH_MAGIC 0x31505150U /* "PQP1", whose last byte is the version */

enum {
    PQB_PATCH_PAGE = 4096, /* a segment makes whole pages, but for the target's last */
    PQB_PATCH_PIECE = 256, /* the most that is read or written at once */
};

/* A patch is a row of segments, and decoding can start at any. Each starts with these words. */
typedef enum {
    PQB_SEGMENT_MAGIC,
    PQB_SEGMENT_BASE_SIZE, /* 0 if there is no base */
    PQB_SEGMENT_BASE_CRC,
    PQB_SEGMENT_TARGET_SIZE, /* the words up to this one are the same in every segment */
    PQB_SEGMENT_START,       /* the range of the target that it makes */
    PQB_SEGMENT_END,
    PQB_SEGMENT_CRC,    /* of that range */
    PQB_SEGMENT_PACKED, /* the size of the LZMA stream that follows, which holds commands */
    PQB_SEGMENT_WORDS,
} pqb_segment_word;

enum {
    PQB_SEGMENT_HEADER_SIZE = 4 * PQB_SEGMENT_WORDS
};

/* A command is the LEB128 number `count << 2 | kind`. The segment's end cuts its last one short. */
typedef enum {
    PQB_COMMAND_COPY,   /* so many bytes of the base */
    PQB_COMMAND_ADD,    /* the same, each plus one of the bytes that follow: see patch_jumps.h */
    PQB_COMMAND_INSERT, /* the bytes that follow */
    PQB_COMMAND_SEEK,   /* moves in the base, from 0: by count / 2, backwards if count is odd */
} pqb_command;

/* Bytes that it gets are known to be right only once their segment has ended. */
typedef pqb_err pqb_patch_writer(void *context, uint32_t offset, const uint8_t *data,
                                 uint32_t size);

/* The callbacks' failures are passed up. */
typedef struct {
    pqb_err (*read_base)(void *context, uint32_t offset, uint8_t *out, uint32_t size);
    pqb_patch_writer *write_target;
    void *context;
    uint32_t base_limit; /* the most that each may hold */
    uint32_t target_limit;
} pqb_patch_io;

typedef struct {
    pqb_patch_io io;
    uint32_t header[PQB_SEGMENT_WORDS]; /* the latest that was whole; zeros before the first */
    uint32_t position;                  /* how much of the patch it has had */
    uint32_t segment_position;          /* where in the patch the segment under way starts */
    uint32_t first_offset;              /* where in the target it began */
    uint32_t written;                   /* the offset in the target of `piece` */
    uint32_t crc;
    uint32_t base_at;
    uint32_t number; /* a command, as far as it has come */
    uint32_t shift;
    uint32_t kind;      /* pqb_command */
    uint32_t left;      /* bytes that the command has still to make */
    uint32_t used;      /* of `piece` */
    uint32_t loaded;    /* bytes of the base that follow those */
    uint32_t base_word; /* the last four that an ADD used, since they were loaded */
    pqb_jumps jumps;
    _Alignas(4) uint8_t piece[PQB_PATCH_PIECE];
    pqb_lzma lzma;
} pqb_patcher;

/* `position` is 0, or where a later segment starts in the patch. */
void pqb_patcher_begin(pqb_patcher *self, const pqb_patch_io *io, uint32_t position);

/* Takes any number of the next bytes. PQB_ERR_PATCH_BASE and PQB_ERR_IMAGE_SIZE come before any
 * write, and PQB_ERR_PATCH_DAMAGED at any time. After a failure it must begin again. */
pqb_err pqb_patcher_add(pqb_patcher *self, const uint8_t *data, uint32_t size);

/* Whether the target has been written to its end and checked, and nothing has followed. */
bool pqb_patcher_is_done(const pqb_patcher *self);

#endif
