#include "lib/format/components.h"

#include "lib/format/image.h"
#include "pqboot/try.h"

enum {
    AT_OFFSET = PQB_COMPONENT_NAME_SIZE,
    AT_SIZE = AT_OFFSET + 4,
};

static bool is_name_letter(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           (letter >= '0' && letter <= '9') || letter == '.' || letter == '-' || letter == '_';
}

/* How many of its first characters could be part of a name. */
static uint32_t name_length(const char *name) {
    uint32_t length = 0;
    while (length < PQB_COMPONENT_NAME_SIZE - 1 && is_name_letter(name[length])) {
        length++;
    }
    return length;
}

bool pqb_component_name_is_valid(const char *name) {
    const uint32_t length = name_length(name);
    return length != 0 && name[length] == '\0';
}

void pqb_component_encode(uint8_t bytes[PQB_COMPONENT_ENTRY_SIZE],
                          const pqb_component_entry *entry) {
    pqb_copy(bytes, entry->name, PQB_COMPONENT_NAME_SIZE);
    pqb_store_le32(bytes + AT_OFFSET, entry->offset);
    pqb_store_le32(bytes + AT_SIZE, entry->size);
}

bool pqb_component_decode(const uint8_t bytes[PQB_COMPONENT_ENTRY_SIZE], uint32_t start,
                          uint32_t end, pqb_component_entry *entry) {
    pqb_copy(entry->name, bytes, PQB_COMPONENT_NAME_SIZE);
    entry->offset = pqb_load_le32(bytes + AT_OFFSET);
    entry->size = pqb_load_le32(bytes + AT_SIZE);
    const uint32_t length = name_length(entry->name);
    return length != 0 && pqb_all(bytes + length, 0, PQB_COMPONENT_NAME_SIZE - length) &&
           entry->offset % PQB_COMPONENT_ALIGNMENT == 0 && entry->offset >= start &&
           entry->offset < end && entry->size != 0 && entry->size <= end - entry->offset;
}

static pqb_err read_header(const pqb_source *image, pqb_image_header *header) {
    uint8_t bytes[PQB_IMAGE_HEADER_SIZE];
    if (!pqb_source_read(image, 0, bytes, sizeof bytes)) {
        return PQB_ERR_FLASH_READ;
    }
    if (!pqb_image_has_magic(bytes)) {
        return PQB_ERR_IMAGE_ABSENT;
    }
    *header = pqb_image_header_decode(bytes);
    const uint64_t end =
        (uint64_t)header->header_size + header->payload_size + header->protected_size;
    return end <= image->size ? PQB_OK : PQB_ERR_IMAGE_SIZE;
}

/* `area` is the protected TLVs, with the header that they start with. */
static pqb_err find_list(const pqb_source *area, pqb_source *list) {
    for (uint32_t at = PQB_TLV_HEADER_SIZE; at + PQB_TLV_HEADER_SIZE <= area->size;) {
        uint8_t tlv[PQB_TLV_HEADER_SIZE];
        if (!pqb_source_read(area, at, tlv, sizeof tlv)) {
            return PQB_ERR_FLASH_READ;
        }
        const uint32_t size = pqb_load_le16(tlv + 2);
        at += sizeof tlv;
        if (pqb_load_le16(tlv) == PQB_TLV_COMPONENTS) {
            *list = pqb_source_slice(area, at, size);
            return pqb_component_list_size_is_valid(list->size) ? PQB_OK : PQB_ERR_IMAGE_TLV;
        }
        at += size;
    }
    return PQB_ERR_NO_COMPONENT;
}

static bool is_named(const pqb_component_entry *entry, const char *name) {
    for (uint32_t i = 0; entry->name[i] == name[i]; i++) {
        if (name[i] == '\0') {
            return true;
        }
    }
    return false;
}

pqb_err pqb_component_find(const pqb_source *image, const char *name, pqb_component_entry *entry) {
    pqb_image_header header;
    pqb_source list;
    PQB_TRY(read_header(image, &header));
    const uint32_t end = header.header_size + header.payload_size;
    const pqb_source area = pqb_source_slice(image, end, header.protected_size);
    PQB_TRY(find_list(&area, &list));
    for (uint32_t at = 0; at < list.size; at += PQB_COMPONENT_ENTRY_SIZE) {
        uint8_t bytes[PQB_COMPONENT_ENTRY_SIZE];
        if (!pqb_source_read(&list, at, bytes, sizeof bytes)) {
            return PQB_ERR_FLASH_READ;
        }
        if (!pqb_component_decode(bytes, header.header_size, end, entry)) {
            return PQB_ERR_IMAGE_TLV;
        }
        if (is_named(entry, name)) {
            return PQB_OK;
        }
    }
    return PQB_ERR_NO_COMPONENT;
}
