#include "lib/recovery/recovery_list.h"

#include "lib/crypto/bytes.h"
#include "lib/format/image.h"

typedef struct {
    pqb_image image;
    pqb_image_tail tail;
} entry;

static bool read_entry(const pqb_device *device, pqb_region slot, entry *out) {
    const pqb_source source = pqb_slot_at(device, slot.offset);
    return pqb_image_peek(&source, &out->image) == PQB_OK &&
           pqb_image_read_tail(&source, out->image.tail_offset, &out->tail) == PQB_OK;
}

/* As MCUmgr writes one: 1.2.3, or 1.2.3.4 with a build number. */
static void put_version(pqb_cbor_writer *out, const pqb_version *version) {
    const uint32_t parts[] = {version->major, version->minor, version->revision, version->build};
    char text[sizeof ".255.255.65535.4294967295"];
    char *start = text + sizeof text - 1;
    *start = '\0';
    for (uint32_t i = version->build != 0 ? 4 : 3; i-- > 0;) {
        uint32_t rest = parts[i];
        do {
            *--start = (char)('0' + rest % 10);
            rest /= 10;
        } while (rest != 0);
        *--start = '.';
    }
    pqb_cbor_put_text(out, start + 1);
}

/* The list's flags, and the slots for which each is true. Every update runs on trial. */
static const struct {
    char name[sizeof "permanent"];
    uint8_t slots;
} flags[] = {{"bootable", 3}, {"active", 1}, {"confirmed", 1}, {"pending", 2}, {"permanent", 0}};

static void put_entry(pqb_cbor_writer *out, uint32_t slot, const entry *found) {
    pqb_cbor_put_map(out, 8);
    pqb_cbor_put_text(out, "slot");
    pqb_cbor_put_unsigned(out, slot);
    pqb_cbor_put_text(out, "version");
    put_version(out, &found->image.version);
    pqb_cbor_put_text(out, "hash");
    pqb_cbor_put_bytes(out, found->tail.sha256, sizeof found->tail.sha256);
    for (size_t i = 0; i < sizeof flags / sizeof flags[0]; i++) {
        pqb_cbor_put_text(out, flags[i].name);
        pqb_cbor_put_bool(out, (flags[i].slots >> slot & 1) != 0);
    }
}

bool pqb_recovery_list(pqb_cbor_writer *out, const pqb_device *device, bool active, bool pending,
                       const uint8_t *wanted) {
    entry entries[2];
    const bool listed[2] = {active && read_entry(device, device->layout->primary, &entries[0]),
                            pending && read_entry(device, device->layout->secondary, &entries[1])};
    bool found = false;
    pqb_cbor_put_map(out, 1);
    pqb_cbor_put_text(out, "images");
    pqb_cbor_put_array(out, (uint32_t)listed[0] + listed[1]);
    for (uint32_t slot = 0; slot < 2; slot++) {
        if (listed[slot]) {
            const pqb_image_tail *tail = &entries[slot].tail;
            put_entry(out, slot, &entries[slot]);
            found |=
                wanted == NULL || pqb_equal(wanted, tail->sha256, sizeof tail->sha256) == PQB_VALID;
        }
    }
    return found;
}
