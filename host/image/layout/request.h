/* What a user asks of a board's flash, and the pqb_layout that it comes to. */
#ifndef PQB_HOST_IMAGE_LAYOUT_REQUEST_H
#define PQB_HOST_IMAGE_LAYOUT_REQUEST_H

#include "host/image/board/board.h"

enum {
    LAYOUT_FORMAT = 1
};

typedef struct {
    bool given;
    uint32_t value;
    unsigned line; /* 0 in a file that people do not write */
} layout_number;

typedef struct {
    char name[PQB_PARTITION_NAME_SIZE];
    layout_number size;
    layout_number offset;
} layout_partition;

/* What is not given keeps the board's size, and takes the first place that will do. */
typedef struct {
    const char *path;
    const board *board;
    layout_number slot_size;
    layout_number spare_size;
    layout_number secondary;
    layout_partition partitions[PQB_MAX_PARTITIONS];
    size_t partition_count;
} layout_request;

/* Reads a layout file. Unless the user named `target`, it becomes the board that the file names. */
bool layout_file_read(const char *path, bool is_named, board *target, layout_request *request);

/* Whether this is 1 to 15 lower-case letters, digits and '_'. */
bool layout_name_valid(const char *name);

/* Places everything, and refuses what the bootloader or the PMP cannot work with. */
bool layout_plan(const layout_request *request, pqb_layout *out);

#endif
