#include "host/server/api/call.h"

#include "host/image/product_class.h"
#include "host/server/api/reply.h"

const field page_fields[] = {PAGE_FIELDS, {0}};

json_t *call_value(const api_call *self, const char *name) {
    return json_object_get(self->input, name);
}

const char *call_text(const api_call *self, const char *name) {
    return json_string_value(call_value(self, name));
}

bool call_flag(const api_call *self, const char *name) {
    return json_is_true(call_value(self, name));
}

page_request call_page(const api_call *self) {
    return (page_request){call_text(self, "after"),
                          (size_t)json_integer_value(call_value(self, "limit"))};
}

bool call_class(const api_call *self, uint8_t uuid[PQB_CLASS_SIZE]) {
    const char *name = call_text(self, "class");
    const char *vendor = call_text(self, "vendor");
    if (name != NULL) {
        return class_parse(name, vendor, uuid);
    }
    return vendor == NULL || FAIL(ERROR_INPUT, "'vendor' only qualifies the name of a 'class'");
}

bool call_tags(const api_call *self, const char *name, buffer *joined) {
    const json_t *tags = call_value(self, name);
    if (tags != NULL) {
        buffer_extend(joined, 0, 0);
    }
    for (size_t i = 0; i < json_array_size(tags); i++) {
        const char *tag = json_string_value(json_array_get(tags, i));
        if (tag[strspn(tag, " ")] == '\0' || strpbrk(tag, ",;") != NULL) {
            return FAIL(ERROR_INPUT, "a tag in '%s' is empty, or has a comma or a semicolon", name);
        }
        buffer_printf(joined, "%s%s", i != 0 ? "," : "", tag);
    }
    return true;
}

bool device_from_id(const char *id, device_ref *device) {
    device->name = id;
    return hex_parse(id, device->id, sizeof device->id) ||
           FAIL(ERROR_INPUT, "'%.64s' is not a device's id of 32 hexadecimal digits", id);
}

bool call_devices(const api_call *self, const char *name, buffer *devices) {
    const json_t *ids = call_value(self, name);
    for (size_t i = 0; i < json_array_size(ids); i++) {
        if (!device_from_id(json_string_value(json_array_get(ids, i)),
                            (device_ref *)buffer_extend(devices, 0, sizeof(device_ref)))) {
            return false;
        }
    }
    return true;
}

bool call_not_found(api_call *self, const char *what) {
    self->failure_status = MHD_HTTP_NOT_FOUND;
    return FAIL(ERROR_INPUT, "there is no %s '%.64s'", what, self->subject);
}

bool call_reply(api_call *self, unsigned status, json_t *value) {
    if (value == NULL) {
        return FAIL(ERROR_INTERNAL, "cannot encode the answer"); /* unless a cause is recorded */
    }
    reply_send(self->request, status, JSON_TYPE, reply_json(value));
    return true;
}
