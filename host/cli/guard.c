#include "host/cli/guard.h"

#include <fnmatch.h>
#include <libgen.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "host/base/file.h"
#include "host/image/input/file_kind.h"
#include "host/image/input/intel_hex.h"
#include "host/provision/esp/esp.h"
#include "host/provision/folder.h"

static bool is_file(const char *path, const struct stat *file) {
    struct stat status;
    return path != NULL && stat(path, &status) == 0 && status.st_dev == file->st_dev &&
           status.st_ino == file->st_ino;
}

/* These are raw bytes, so only their place tells what they are. */
static bool is_part_of_device(const char *path, const struct stat *file) {
    static const char *const parts[] = {DEVICE_FLASH, DEVICE_FUSES, DEVICE_ROM, ESP_KEY_FILE};
    AUTO_TEXT copy = text_format("%s", path);
    const char *folder = dirname(copy);
    AUTO_TEXT manifest = text_format("%s/" DEVICE_MANIFEST, folder);
    for (size_t i = 0; i < sizeof parts / sizeof parts[0]; i++) {
        AUTO_TEXT part = text_format("%s/%s", folder, parts[i]);
        if (is_file(part, file)) {
            return file_exists(manifest);
        }
    }
    return false;
}

/* A short list of numbers shows nothing of what it is, and nor does a raw key. */
static bool is_named_as_input(const char *path) {
    return fnmatch("*.@(ini|csv|pem|der|key)", path, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

static bool kind_by_content(const char *path, const char *target, const char **kind) {
    AUTO_BUFFER head = {0};
    if (!file_read_head(path, FILE_KIND_HEAD, &head)) {
        return false;
    }
    if (head.size == 0 || container_has_magic(span_of(&head)) ||
        (head.data[0] == ':' && intel_hex_recognise(&head))) {
        return true;
    }
    if (!file_kind(span_of(&head), kind)) {
        return false;
    }
    if (*kind == NULL && (is_named_as_input(path) || is_named_as_input(target))) {
        *kind = "named as a settings file or a key";
    }
    return true;
}

bool guard_output(const cli_args *args, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        return true;
    }
    AUTO_TEXT resolved = realpath(path, NULL); /* a write goes through a link */
    const char *target = resolved != NULL ? resolved : path;
    const char *kind = NULL;
    if (is_file(cli_value(args, "passphrase-file"), &status)) {
        kind = "the passphrase's file";
    } else if (is_part_of_device(path, &status) || is_part_of_device(target, &status)) {
        kind = "part of a device";
    } else if (!kind_by_content(path, target, &kind)) {
        return false;
    }
    return kind == NULL ||
           FAIL(ERROR_INPUT, "%s: it is %s, and is never overwritten; name another output", path,
                kind);
}
