#include "host/image/prepare/draft.h"

#include <inttypes.h>
#include <string.h>

#include "host/base/warning.h"
#include "host/image/padding.h"
#include "host/image/product_class.h"
#include "lib/crypto/bytes.h"

void draft_free(draft *self) {
    buffer_free(&self->tlvs);
    buffer_free(&self->header_space);
    buffer_free(&self->warnings);
    buffer_free(&self->payload);
    for (size_t i = 0; i < PQB_MAX_COMPONENTS; i++) {
        buffer_free(&self->component_files[i]);
    }
}

/* Puts new room for the header before the payload. */
static void add_header(const draft_options *options, span payload, draft *self) {
    self->request.payload = payload;
    self->request.header_size = options->header_size;
    self->request.header_space =
        buffer_extend(&self->header_space, options->erased, options->header_size);
}

/* Uses the room that the input has at its start. */
static void reuse_header(span whole, size_t header_size, draft *self) {
    self->request.payload = (span){whole.data + header_size, whole.size - header_size};
    self->request.header_size = (uint32_t)header_size;
    self->request.header_space = whole.data;
}

/* Linkers fill the room with zeros, and objcopy may with 0xFF. Neither is an instruction. */
static bool starts_with_space(span bytes, uint32_t size) {
    return bytes.size >= size && (pqb_all(bytes.data, 0, size) || pqb_all(bytes.data, 0xFF, size));
}

static bool from_binary(const char *name, span bytes, const draft_options *options, draft *self) {
    const uint32_t size = options->header_size;
    if (options->pad_header) {
        add_header(options, bytes, self);
        return true;
    }
    const bool has_space = starts_with_space(bytes, size);
    if (options->header_size_given && !has_space) {
        return FAIL(ERROR_INPUT,
                    "%s: it does not start with %" PRIu32 " bytes of 0 or 0xff for the header; add "
                    "--pad-header to put the header before it",
                    name, size);
    }
    const bool code_follows = has_space && bytes.size > size && !starts_with_space(bytes, size + 2);
    if (!options->header_size_given && code_follows) {
        warning_add(&self->warnings,
                    "the input's first bytes are taken as room for the header; give -H 0x%" PRIx32
                    " to say so",
                    size);
    }
    if (options->header_size_given || code_follows) {
        reuse_header(bytes, size, self);
    } else {
        add_header(options, bytes, self);
    }
    if (starts_with_space(self->request.payload, PQB_IMAGE_HEADER_SIZE)) {
        warning_add(&self->warnings,
                    "the payload starts with bytes of 0 or 0xff, which cannot run; if they are "
                    "room for the header, give its size with -H");
    }
    return true;
}

/* The addresses say whether the file has room for the header. */
static bool from_linked(const char *name, const firmware *input, const draft_options *options,
                        draft *self) {
    const span bytes = span_of(&input->bytes);
    const uint64_t start = (uint64_t)options->slot_address + options->header_size;
    if (input->address == start) {
        add_header(options, bytes, self);
        return true;
    }
    if (input->address == options->slot_address && starts_with_space(bytes, options->header_size)) {
        reuse_header(bytes, options->header_size, self);
        return true;
    }
    if (input->address == options->slot_address) {
        return FAIL(ERROR_INPUT,
                    "%s: it leaves no room for the header: its first 0x%" PRIx32
                    " bytes are not all "
                    "zeros or all 0xff, and its code must start at 0x%08" PRIx64,
                    name, options->header_size, start);
    }
    return FAIL(ERROR_INPUT,
                "%s: it is not linked for the primary slot: it starts at 0x%08" PRIx64
                ", and code after a header of 0x%" PRIx32 " bytes must start at 0x%08" PRIx64,
                name, input->address, options->header_size, start);
}

/* `given` is how much of the draft's TLVs came from the user. False if the TLV is malformed. */
static bool carry_tlv(const tlv *item, size_t given, draft *self) {
    sign_request *request = &self->request;
    tlv replacement;
    switch (item->type) {
    case PQB_TLV_COUNTER:
        if (self->has_counter || item->value.size != sizeof request->counter) {
            return false;
        }
        self->has_counter = true;
        request->counter = pqb_load_le32(item->value.data);
        return true;
    case PQB_TLV_CLASS:
        if (class_is_set(request->product_class) || item->value.size != PQB_CLASS_SIZE) {
            return false;
        }
        memcpy(request->product_class, item->value.data, PQB_CLASS_SIZE);
        return true;
    case PQB_TLV_BUNDLE:
        if (request->bundle.size != 0) {
            return false;
        }
        request->bundle = item->value;
        return true;
    case PQB_TLV_COMPONENTS:
    case PQB_TLV_HYBRID:
    case PQB_TLV_PQC:
        return true;
    case TLV_BOOT_RECORD:
        warning_add(&self->warnings,
                    "the input's boot record is left out, since it names the old signer");
        return true;
    default:
        if (!tlv_find((span){self->tlvs.data, given}, item->type, &replacement)) {
            tlv_append(&self->tlvs, item->type, item->value.data, item->value.size);
        }
        return true;
    }
}

static bool carry_tlvs(const char *name, const container *parts, draft *self) {
    const size_t given = self->tlvs.size;
    tlv item;
    for (span left = parts->protected_tlvs; tlv_next(&left, &item);) {
        if (!carry_tlv(&item, given, self)) {
            return FAIL(ERROR_INPUT, "%s: its %s TLV is malformed or repeated", name,
                        tlv_name(item.type));
        }
    }
    for (span left = parts->unprotected_tlvs; tlv_next(&left, &item);) {
        if (item.type >= TLV_DEPENDENCY) {
            warning_add(&self->warnings,
                        "the input's TLV 0x%04x is left out, since it was not protected",
                        item.type);
        }
    }
    return true;
}

/* A damaged image must not come out with good signatures. */
static bool check_image(const char *name, const container *parts, padding *form) {
    if ((parts->flags & ~(uint32_t)CONTAINER_FLAG_FIXED_ADDRESS) != 0) {
        AUTO_TEXT flags = container_flag_names(parts->flags);
        return FAIL(ERROR_INPUT, "%s: the image has an unsupported flag: %s", name, flags);
    }
    if (!container_hash_matches(parts)) {
        return FAIL(ERROR_REFUSED, "%s: the image does not match its own hash, so it is damaged",
                    name);
    }
    return padding_recognise(parts->rest, form) || padding_check(name, parts->rest) == PQB_OK;
}

static bool from_image(const char *name, span file, const draft_options *options, draft *self) {
    container parts;
    padding form;
    if (container_parse(name, file, ERROR_INPUT, &parts) != PQB_OK ||
        !check_image(name, &parts, &form)) {
        return false;
    }
    if (!components_of(&parts, &self->components)) {
        return FAIL(ERROR_INPUT, "%s: its list of components, TLV 0x%04x, is malformed", name,
                    PQB_TLV_COMPONENTS);
    }
    if (self->components.count != 0) {
        parts.payload.size = (size_t)(self->components.items[0].bytes.data - parts.payload.data);
    }
    if (options->header_size_given && options->header_size != parts.header.size) {
        add_header(options, parts.payload, self);
    } else {
        reuse_header((span){file.data, parts.header.size + parts.payload.size}, parts.header.size,
                     self);
    }
    self->was_signed = true;
    self->was_padded = form.alignment != 0;
    self->request.version = parts.version;
    self->request.load_address = parts.load_address;
    if (parts.flags != 0) {
        warning_add(&self->warnings,
                    "the input's load address is kept, but its flag for a fixed address is left "
                    "out, since devices refuse every flag");
    }
    return carry_tlvs(name, &parts, self);
}

bool draft_prepare(const char *name, const firmware *input, const draft_options *options,
                   draft *self) {
    const span bytes = span_of(&input->bytes);
    bool done = false;
    if (container_has_magic(bytes)) {
        done = from_image(name, bytes, options, self);
    } else if (input->has_address) {
        done = from_linked(name, input, options, self);
    } else {
        done = from_binary(name, bytes, options, self);
    }
    self->request.other_tlvs = span_of(&self->tlvs);
    return done;
}

void draft_attach_components(draft *self) {
    sign_request *request = &self->request;
    if (self->components.count == 0 || request->payload.size == 0) {
        return;
    }
    buffer_append(&self->payload, request->payload.data, request->payload.size);
    components_append(&self->components, request->header_size, &self->payload, &self->tlvs);
    request->payload = span_of(&self->payload);
    request->other_tlvs = span_of(&self->tlvs);
}
