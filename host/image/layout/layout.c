#include "host/image/layout/layout.h"

#include "host/base/error.h"
#include "host/image/board/description.h"
#include "host/image/layout/request.h"
#include "lib/format/layout_record.h"

bool layout_board(const char *name_or_path, const char *path, board *out) {
    layout_request request;
    return board_load(name_or_path, out) &&
           (path == NULL || (layout_file_read(path, name_or_path != NULL, out, &request) &&
                             layout_plan(&request, &out->layout)));
}

bool layout_install(const board *target, const char *path, buffer *bootloader) {
    const pqb_layout own = board_own_layout(target);
    return pqb_layout_record_replace(bootloader->data, bootloader->size, &own, &target->layout) ||
           FAIL(ERROR_INPUT,
                "%s: it was not built with the layout in the description of %s; build it again",
                path, target->name);
}
