/* From what a user names to a description. */
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>

#include "host/base/decode.h"
#include "host/base/file.h"
#include "host/image/board/description.h"
#include "host/image/board/keys.h"

/* The build lists them, since a user may install other boards beside them. */
#define SHIPPED_LIST "boards/shipped.txt"

static bool read_shipped_names(buffer *names) {
    AUTO_TEXT path = file_shipped(SHIPPED_LIST);
    if (!file_read(path, INI_FILE_MAX_BYTES, names)) {
        return false;
    }
    buffer_extend(names, 0, 0);
    return true;
}

static bool is_listed(const buffer *names, const char *name) {
    AUTO_TEXT list = text_format(", %s, ", (const char *)names->data);
    AUTO_TEXT item = text_format(", %s, ", name);
    return strstr(list, item) != NULL;
}

/* NULL if no board of that name is installed. */
static char *installed_file(const char *name) {
    char word[BOARD_NAME_SIZE];
    if (!board_word_copy(name, word)) {
        return NULL;
    }
    AUTO_TEXT relative = text_format("boards/%s/" BOARD_FILE, word);
    char *path = file_shipped(relative);
    if (!file_exists(path)) {
        text_free(&path);
    }
    return path;
}

/* NULL if it is neither a name nor a path. */
static char *locate(const char *name_or_path) {
    char *installed = installed_file(name_or_path != NULL ? name_or_path : BOARD_DEFAULT);
    struct stat status;
    if (installed != NULL || name_or_path == NULL) {
        return installed;
    }
    if (stat(name_or_path, &status) != 0) {
        return strchr(name_or_path, '/') != NULL ? text_format("%s", name_or_path) : NULL;
    }
    return text_format("%s%s", name_or_path, S_ISDIR(status.st_mode) ? "/" BOARD_FILE : "");
}

static bool read_file(const char *path, board *out) {
    AUTO_BUFFER text = {0};
    return text_read(path, INI_FILE_MAX_BYTES, &text) &&
           board_parse(path, (const char *)text.data, out);
}

/* A board that only has a shipped one's name is another board. */
static bool mark_if_shipped(const char *path, const buffer *names, board *target) {
    AUTO_TEXT shipped_path = is_listed(names, target->name) ? installed_file(target->name) : NULL;
    if (shipped_path == NULL || strcmp(path, shipped_path) == 0) {
        target->is_shipped = shipped_path != NULL;
        return true;
    }
    board shipped;
    if (!read_file(shipped_path, &shipped)) {
        return false;
    }
    AUTO_TEXT given_text = board_text(target);
    AUTO_TEXT shipped_text = board_text(&shipped);
    target->is_shipped = strcmp(given_text, shipped_text) == 0;
    return true;
}

static bool load(const char *name, const char *path, board *out) {
    AUTO_BUFFER names = {0};
    if (!read_shipped_names(&names)) {
        return false;
    }
    if (path == NULL) {
        return FAIL(ERROR_INPUT, "unknown board '%s'; the boards are: %s", name,
                    (const char *)names.data);
    }
    return read_file(path, out) && mark_if_shipped(path, &names, out);
}

bool board_load(const char *name_or_path, board *out) {
    AUTO_TEXT path = locate(name_or_path);
    return load(name_or_path != NULL ? name_or_path : BOARD_DEFAULT, path, out);
}

bool board_load_named(const char *name, board *out) {
    AUTO_TEXT path = installed_file(name);
    return load(name, path, out);
}

char *board_folder(const char *name_or_path) {
    AUTO_TEXT path = locate(name_or_path);
    return text_format("%s", dirname(path));
}
