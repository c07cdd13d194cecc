#include "host/image/layout/layout.h"

#include <string.h>

#include "host/base/error.h"
#include "host/image/board/description.h"
#include "host/image/layout/request.h"

bool layout_board(const char *name_or_path, const char *path, board *out) {
    layout_request request;
    return board_load(name_or_path, out) &&
           (path == NULL || (layout_file_read(path, name_or_path != NULL, out, &request) &&
                             layout_plan(&request, &out->layout)));
}

bool layout_install(const board *target, const char *path, buffer *bootloader) {
    const pqb_layout own = board_own_layout(target);
    /* The record is a word-aligned constant, wherever the linker put it. */
    static const pqb_layout_record wanted = {.mark = PQB_LAYOUT_MARK};
    for (size_t at = 0; at + sizeof wanted <= bootloader->size; at += 4) {
        pqb_layout_record *record = (pqb_layout_record *)(bootloader->data + at);
        if (memcmp(record->mark, wanted.mark, sizeof wanted.mark) == 0 &&
            layouts_equal(&record->layout, &own)) {
            record->layout = target->layout;
            return true;
        }
    }
    return FAIL(ERROR_INPUT,
                "%s: it was not built with the layout in the description of %s; build it again",
                path, target->name);
}
