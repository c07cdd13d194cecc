#include "host/image/prepare/component_files.h"

#include <string.h>
#include <strings.h>

#include "host/base/file.h"
#include "host/image/prepare/wake_program.h"

static bool read_wake_program(const char *path, const board *target, buffer *out) {
    /* It is linked for RAM, wherever that is. */
    const firmware_placement anywhere = {.slot = {0, UINT32_MAX}};
    AUTO_FIRMWARE program = {0};
    if (!firmware_read(path, &anywhere, &program) || !wake_file_check(path, &program, target)) {
        return false;
    }
    buffer_append(out, program.bytes.data, program.bytes.size);
    return true;
}

static bool is_given(const draft *image, const char *name) {
    const component *earlier = components_find(&image->components, name);
    for (size_t i = 0; earlier != NULL && i < PQB_MAX_COMPONENTS; i++) {
        if (earlier->bytes.data == image->component_files[i].data) {
            return true;
        }
    }
    return false;
}

bool component_file_add(draft *image, const char *name, const char *path, const target_slot *slot) {
    const bool is_wake = strcasecmp(name, PQB_COMPONENT_WAKE) == 0;
    if (is_given(image, name)) {
        return FAIL(ERROR_INPUT, "%s: the component '%s' is given twice", path, name);
    }
    AUTO_BUFFER file = {0};
    if (is_wake ? !read_wake_program(path, slot->board, &file)
                : !file_read(path, slot->extent.size, &file)) {
        return false;
    }
    if (file.size == 0) {
        return FAIL(ERROR_INPUT, "%s: it is empty, and a component cannot be", path);
    }
    if (!components_put(&image->components, is_wake ? PQB_COMPONENT_WAKE : name, span_of(&file))) {
        return false;
    }
    buffer *kept = image->component_files;
    while (kept->size != 0) {
        kept++;
    }
    *kept = file;
    file = (buffer){0};
    return true;
}
