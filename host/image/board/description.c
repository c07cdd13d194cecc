#include "host/image/board/description.h"

#include <string.h>

#include "host/image/board/keys.h"

enum {
    FORMAT = 1
};

bool board_parse(const char *origin, const char *text, board *out) {
    AUTO_INI file = {0};
    memset(out, 0, sizeof *out);
    if (!ini_parse_text(origin, text, &file) || !ini_check_format(&file, "board", FORMAT) ||
        !board_keys_read(origin, &file, out)) {
        return false;
    }
    for (const ini_entry *entry = file.entries; entry < file.entries + file.count; entry++) {
        if (strcmp(entry->section, "areas") == 0 && !board_area_read(entry, out)) {
            return false;
        }
    }
    out->layout = board_own_layout(out);
    return board_check(origin, &file, out);
}

char *board_text(const board *target) {
    AUTO_BUFFER text = {0};
    buffer_printf(&text, "[board]\nformat = %d\n", FORMAT);
    board_keys_write(target, &text);
    board_areas_write(target, &text);
    return text_format("%s", (const char *)text.data);
}
