#include "host/image/components.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

static size_t index_of(const component_list *list, const char *name) {
    size_t index = 0;
    while (index < list->count && strcasecmp(list->items[index].name, name) != 0) {
        index++;
    }
    return index;
}

const component *components_find(const component_list *list, const char *name) {
    const size_t index = index_of(list, name);
    return index < list->count ? &list->items[index] : NULL;
}

bool components_of(const container *parts, component_list *list) {
    tlv item;
    *list = (component_list){0};
    if (!tlv_find(parts->protected_tlvs, PQB_TLV_COMPONENTS, &item)) {
        return true;
    }
    if (!pqb_component_list_size_is_valid((uint32_t)item.value.size)) {
        return false;
    }
    /* An application comes first, and no two overlap. */
    uint32_t start = (uint32_t)parts->header.size + 1;
    const uint32_t end = (uint32_t)(parts->header.size + parts->payload.size);
    for (size_t at = 0; at < item.value.size; at += PQB_COMPONENT_ENTRY_SIZE) {
        pqb_component_entry entry;
        if (!pqb_component_decode(item.value.data + at, start, end, &entry) ||
            components_find(list, entry.name) != NULL ||
            (at != 0 && strcmp(entry.name, PQB_COMPONENT_WAKE) == 0)) {
            return false;
        }
        component *added = &list->items[list->count++];
        memcpy(added->name, entry.name, sizeof added->name);
        added->bytes = (span){parts->header.data + entry.offset, entry.size};
        start = entry.offset + entry.size;
    }
    return start == end;
}

bool components_put(component_list *list, const char *name, span bytes) {
    if (!pqb_component_name_is_valid(name)) {
        return FAIL(
            ERROR_INPUT,
            "'%.40s' cannot name a component: give 1 to %d letters, digits, '.', '-' or '_'", name,
            PQB_COMPONENT_NAME_SIZE - 1);
    }
    size_t index = index_of(list, name);
    if (index == PQB_MAX_COMPONENTS) {
        return FAIL(ERROR_INPUT, "an image can have %d components, and '%s' is one more",
                    PQB_MAX_COMPONENTS, name);
    }
    list->count += index == list->count;
    if (strcmp(name, PQB_COMPONENT_WAKE) == 0) {
        memmove(list->items + 1, list->items, index * sizeof *list->items);
        index = 0;
    }
    list->items[index] = (component){.bytes = bytes};
    snprintf(list->items[index].name, sizeof list->items[index].name, "%s", name);
    return true;
}

void components_append(const component_list *list, uint32_t header_size, buffer *payload,
                       buffer *tlvs) {
    tlv_append_header(tlvs, PQB_TLV_COMPONENTS, list->count * PQB_COMPONENT_ENTRY_SIZE);
    for (const component *item = list->items; item < list->items + list->count; item++) {
        buffer_extend(payload, 0, -(header_size + payload->size) % PQB_COMPONENT_ALIGNMENT);
        pqb_component_entry entry = {.offset = (uint32_t)(header_size + payload->size),
                                     .size = (uint32_t)item->bytes.size};
        memcpy(entry.name, item->name, sizeof entry.name);
        pqb_component_encode(buffer_extend(tlvs, 0, PQB_COMPONENT_ENTRY_SIZE), &entry);
        buffer_append(payload, item->bytes.data, item->bytes.size);
    }
}
