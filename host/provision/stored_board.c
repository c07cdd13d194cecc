#include "host/provision/stored_board.h"

#include <string.h>

#include "host/base/error.h"
#include "host/image/board/description.h"
#include "host/image/layout/layout.h"

enum {
    BY_NAME = 1,
    BY_DESCRIPTION = STORED_BOARD_LATEST,
};

void board_store(json_t *object, const board *target) {
    json_object_set_new(object, "format_version",
                        json_integer(target->is_shipped ? BY_NAME : BY_DESCRIPTION));
    json_object_set_new(object, "board", json_string(target->name));
    if (!target->is_shipped) {
        AUTO_TEXT text = board_text(target);
        json_object_set_new(object, "description", json_string(text));
    }
    layout_store(object, target);
}

static bool restore_by_name(const char *path, const char *name, const board *likely, board *out) {
    if (likely != NULL && likely->is_shipped && strcmp(likely->name, name) == 0) {
        *out = *likely;
        return true;
    }
    if (board_load_named(name, out) && out->is_shipped) {
        return true;
    }
    AUTO_TEXT cause = error_recorded() != ERROR_NONE ? text_format("%s", error_message())
                                                     : text_format("unknown board '%s'", name);
    error_clear();
    return FAIL(ERROR_INPUT, "%s: its 'board' is not valid: %s", path, cause);
}

static bool restore_by_description(const char *path, const char *text, const board *likely,
                                   board *out) {
    if (text == NULL) {
        return FAIL(ERROR_INPUT, "%s: its 'description' is missing or not valid", path);
    }
    AUTO_TEXT known = likely != NULL && !likely->is_shipped ? board_text(likely) : NULL;
    if (known != NULL && strcmp(known, text) == 0) {
        *out = *likely;
        return true;
    }
    AUTO_TEXT origin = text_format("%s: its 'description'", path);
    return board_parse(origin, text, out);
}

bool board_restore(const char *path, const json_t *object, const board *likely, board *out) {
    const char *name = json_string_value(json_object_get(object, "board"));
    const char *text = json_string_value(json_object_get(object, "description"));
    const bool by_name = json_integer_value(json_object_get(object, "format_version")) == BY_NAME;
    if (name == NULL) {
        return FAIL(ERROR_INPUT, "%s: its 'board' is missing or not valid", path);
    }
    if (!(by_name ? restore_by_name(path, name, likely, out)
                  : restore_by_description(path, text, likely, out))) {
        return false;
    }
    if (!by_name && strcmp(name, out->name) != 0) {
        return FAIL(ERROR_INPUT, "%s: its 'description' is not that of its 'board'", path);
    }
    out->layout = board_own_layout(out);
    return layout_restore(path, object, out);
}
