/* A layout in device.json and identity.json. */
#include <stdio.h>
#include <string.h>

#include "host/base/error.h"
#include "host/image/layout/layout.h"
#include "host/image/layout/request.h"

void layout_store(json_t *object, const board *target) {
    const pqb_layout *layout = &target->layout;
    if (board_has_own_layout(target)) {
        return;
    }
    json_t *partitions = json_array();
    for (size_t i = 0; i < PQB_MAX_PARTITIONS && layout->partitions[i].region.size != 0; i++) {
        const pqb_partition *partition = &layout->partitions[i];
        json_array_append_new(partitions, json_pack("{ss sI sI}", "name", partition->name, "offset",
                                                    (json_int_t)partition->region.offset, "size",
                                                    (json_int_t)partition->region.size));
    }
    json_object_set_new(object, "layout",
                        json_pack("{si sI sI sI so}", "format_version", LAYOUT_FORMAT, "slot_size",
                                  (json_int_t)layout->primary.size, "spare_size",
                                  (json_int_t)layout->spare_size, "secondary",
                                  (json_int_t)layout->secondary.offset, "partitions", partitions));
}

static bool bad_field(const layout_request *request, const char *key, const char *fault) {
    return FAIL(ERROR_INPUT, "%s: its 'layout' is not one of format version %d: '%s' is %s",
                request->path, LAYOUT_FORMAT, key, fault);
}

static bool take_number(const layout_request *request, const json_t *object, const char *key,
                        layout_number *number) {
    const json_t *value = json_object_get(object, key);
    *number = (layout_number){.given = true, .value = (uint32_t)json_integer_value(value)};
    return (json_is_integer(value) && json_integer_value(value) == number->value) ||
           bad_field(request, key, "missing or not a 32-bit number");
}

static bool take_partition(const json_t *object, layout_request *request) {
    const char *name = json_string_value(json_object_get(object, "name"));
    if (name == NULL || !layout_name_valid(name)) {
        return bad_field(request, "name", "missing or not a partition's name");
    }
    for (size_t i = 0; i < request->partition_count; i++) {
        if (strcmp(request->partitions[i].name, name) == 0) {
            return bad_field(request, name, "the name of two partitions");
        }
    }
    layout_partition *partition = &request->partitions[request->partition_count++];
    snprintf(partition->name, sizeof partition->name, "%s", name);
    return take_number(request, object, "offset", &partition->offset) &&
           take_number(request, object, "size", &partition->size);
}

static bool take_request(const json_t *stored, layout_request *request) {
    const json_t *partitions = json_object_get(stored, "partitions");
    if (json_integer_value(json_object_get(stored, "format_version")) != LAYOUT_FORMAT) {
        return bad_field(request, "format_version", "missing or another");
    }
    if (!json_is_array(partitions) || json_array_size(partitions) > PQB_MAX_PARTITIONS) {
        return bad_field(request, "partitions", "not a list, or too long a one");
    }
    bool taken = take_number(request, stored, "slot_size", &request->slot_size) &&
                 take_number(request, stored, "spare_size", &request->spare_size) &&
                 take_number(request, stored, "secondary", &request->secondary);
    for (size_t i = 0; taken && i < json_array_size(partitions); i++) {
        taken = take_partition(json_array_get(partitions, i), request);
    }
    return taken;
}

bool layout_restore(const char *path, const json_t *object, board *target) {
    const json_t *stored = json_object_get(object, "layout");
    if (stored == NULL) {
        return true;
    }
    layout_request request = {.path = path, .board = target};
    return take_request(stored, &request) && layout_plan(&request, &target->layout);
}
