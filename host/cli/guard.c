#include "host/cli/guard.h"

#include <fnmatch.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "host/base/file.h"
#include "host/image/input/file_kind.h"
#include "host/image/input/intel_hex.h"
#include "host/provision/esp.h"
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

/* Nothing but its size tells of a bare key: 16 to 128 bytes as they are, in hexadecimal or in
 * base64, or an ML-KEM or ML-DSA private key. A longer one in text is refused as text. No output is
 * as short as the first. */
static bool has_size_of_key(size_t size) {
    return size == 16 || size == 24 || (size >= 32 && size <= 258) || size == 2400 ||
           size == 2560 || size == 4032 || size == 4896;
}

/* Its value, or what follows the sign in NAME=FILE. */
static const char *file_of(const cli_given *given) {
    const char *value = given->values[0];
    const char *mark = strchr(value, '=');
    return mark != NULL && strchr(given->option->values, '=') != NULL ? mark + 1 : value;
}

/* The option whose value is this file, or NULL. */
static const cli_option *option_that_reads(const cli_args *args, const char *output,
                                           const struct stat *file) {
    for (const cli_given *given = args->given; given < args->given + args->given_count; given++) {
        const char *values = given->option->values;
        if (values != NULL && strstr(values, "FILE") != NULL && given->values[0] != output &&
            is_file(file_of(given), file)) {
            return given->option;
        }
    }
    return NULL;
}

static bool kind_by_content(const char *path, const char *target, bool is_input,
                            const char **kind) {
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
    if (*kind == NULL && !is_input && has_size_of_key(head.size)) {
        *kind = "of the size of a bare key";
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
    const cli_option *reader = option_that_reads(args, path, &status);
    if (reader != NULL) {
        return FAIL(ERROR_INPUT,
                    "%s: --%s reads it, so it is never overwritten; name another output", path,
                    reader->name);
    }
    /* Firmware that is signed in place lives on in its image. */
    const bool is_input = args->operand_count > 1 && is_file(args->operands[0], &status);
    if (is_part_of_device(path, &status) || is_part_of_device(target, &status)) {
        kind = "part of a device";
    } else if (!kind_by_content(path, target, is_input, &kind)) {
        return false;
    }
    return kind == NULL ||
           FAIL(ERROR_INPUT, "%s: it is %s, and is never overwritten; name another output", path,
                kind);
}
