#include "host/image/describe.h"

#include <string.h>

#include "host/base/json.h"
#include "host/base/names.h"
#include "host/image/components.h"
#include "host/image/padding.h"
#include "host/image/policy/policy_describe.h"
#include "host/image/product_class.h"
#include "lib/crypto/bytes.h"

enum {
    DEPENDENCY_SIZE = 12,
};

json_t *describe_class(const uint8_t uuid[PQB_CLASS_SIZE]) {
    return class_is_set(uuid) ? json_string(class_name(uuid).text) : json_null();
}

static json_t *describe_key_hash(const EVP_PKEY *key) {
    uint8_t hash[KEY_HASH_SIZE];
    return key != NULL && key_hash(key, hash) ? json_hex(hash, sizeof hash) : json_null();
}

json_t *describe_key(const EVP_PKEY *key) {
    uint8_t id[PQB_ROOT_ID_SIZE];
    const bool is_root = key != NULL && (EVP_PKEY_is_a(key, ALGORITHM_ROOT_128S) ||
                                         EVP_PKEY_is_a(key, ALGORITHM_ROOT_256S));
    return json_pack("{ss? so so}", "algorithm", key != NULL ? key_algorithm(key) : NULL,
                     "key_hash", describe_key_hash(key), "root_id",
                     is_root && bundle_root_id(key, id) ? json_hex(id, sizeof id) : json_null());
}

json_t *describe_bundle(const pqb_bundle *bundle) {
    const pqb_bundle_head *head = &bundle->head;
    AUTO_KEY_SET keys = {0};
    uint8_t digest[32];
    if (!bundle_image_keys(bundle, &keys) || !bundle_digest(bundle, digest)) {
        return NULL;
    }
    json_t *hashes = json_object();
    for (key_id id = KEY_ED25519; id <= KEY_PQC; id++) {
        json_object_set_new(hashes, key_name(id), describe_key_hash(keys.key[id]));
    }
    return json_pack("{ss si sI sI so so si so ss so ss so}", "type", "bundle", "format_version",
                     head->format_version, "epoch", (json_int_t)head->epoch, "counter",
                     (json_int_t)head->counter, "class", describe_class(head->product_class),
                     "policy", json_text(policy_name(&head->policy).text), "ticket_wakes",
                     (int)pqb_policy_ticket_wakes(&head->policy), "digest",
                     json_hex(digest, sizeof digest), "root", root_algorithm(head->root_set),
                     "root_id", json_hex(head->root_id, sizeof head->root_id), "hybrid",
                     hybrid_algorithm(head->hybrid_set), "key_hashes", hashes);
}

/* The value in words, for the types that have a plain reading; otherwise null. */
static json_t *describe_meaning(const tlv *item) {
    const uint8_t *value = item->value.data;
    if (item->type == PQB_TLV_COUNTER && item->value.size == 4) {
        return json_sprintf("%u", (unsigned)pqb_load_le32(value));
    }
    if ((item->type == PQB_TLV_CLASS || item->type == TLV_VENDOR) &&
        item->value.size == PQB_CLASS_SIZE) {
        return describe_class(value);
    }
    if (item->type == TLV_DEPENDENCY && item->value.size == DEPENDENCY_SIZE) {
        return json_sprintf("image %u at %s or later", value[0],
                            version_name(pqb_version_decode(value + 4)).text);
    }
    return json_null();
}

static void describe_tlvs(span tlvs, bool is_protected, json_t *list) {
    for (tlv item; tlv_next(&tlvs, &item);) {
        json_array_append_new(list, json_pack("{si ss sb sI so so}", "type", item.type, "name",
                                              tlv_name(item.type), "protected", is_protected,
                                              "size", (json_int_t)item.value.size, "value",
                                              json_hex(item.value.data, item.value.size), "meaning",
                                              describe_meaning(&item)));
    }
}

static json_t *describe_trailer(span rest) {
    if (rest.size == 0) {
        return json_null();
    }
    padding form;
    const bool clean = padding_recognise(rest, &form);
    const bool magic = form.alignment != 0;
    return json_pack("{sI sb sb so sb sb}", "size", (json_int_t)rest.size, "only_padding", clean,
                     "magic", magic, "alignment",
                     magic ? json_integer(form.alignment) : json_null(), "image_ok", form.image_ok,
                     "copy_done", form.copy_done);
}

static json_t *describe_embedded(const char *name, span tlvs) {
    tlv item;
    pqb_bundle bundle;
    if (!tlv_find(tlvs, PQB_TLV_BUNDLE, &item)) {
        return json_null();
    }
    return bundle_open(name, item.value, &bundle) == PQB_OK ? describe_bundle(&bundle) : NULL;
}

/* Null if the list is malformed. */
static json_t *describe_components(const container *parts) {
    component_list list;
    if (!components_of(parts, &list)) {
        return json_null();
    }
    json_t *described = json_array();
    for (const component *item = list.items; item < list.items + list.count; item++) {
        uint8_t digest[32];
        const bool hashed = hash_bytes("SHA256", item->bytes.data, item->bytes.size, digest);
        json_array_append_new(described,
                              json_pack("{ss sI sI so}", "name", item->name, "offset",
                                        (json_int_t)(item->bytes.data - parts->header.data), "size",
                                        (json_int_t)item->bytes.size, "sha256",
                                        hashed ? json_hex(digest, sizeof digest) : json_null()));
    }
    return described;
}

json_t *describe_image(const char *name, const container *parts) {
    json_t *bundle = describe_embedded(name, parts->protected_tlvs);
    if (bundle == NULL) {
        return NULL;
    }
    const span claims = parts->protected_tlvs;
    tlv item;
    json_t *counter = tlv_find(claims, PQB_TLV_COUNTER, &item) && item.value.size == 4
                          ? json_integer(pqb_load_le32(item.value.data))
                          : json_null();
    json_t *class = tlv_find(claims, PQB_TLV_CLASS, &item) ? describe_meaning(&item) : json_null();
    const bool post_quantum =
        tlv_find(claims, PQB_TLV_HYBRID, &item) && tlv_find(claims, PQB_TLV_PQC, &item);
    json_t *tlvs = json_array();
    describe_tlvs(claims, true, tlvs);
    describe_tlvs(parts->unprotected_tlvs, false, tlvs);
    AUTO_TEXT flags = container_flag_names(parts->flags);
    return json_pack("{ss ss so so sI sI sI sI sI ss sb sb so so so so}", "type", "image",
                     "version", version_name(parts->version).text, "counter", counter, "class",
                     class, "size", (json_int_t)(parts->rest.data - parts->header.data),
                     "header_size", (json_int_t)parts->header.size, "payload_size",
                     (json_int_t)parts->payload.size, "load_address",
                     (json_int_t)parts->load_address, "flags", (json_int_t)parts->flags,
                     "flag_names", flags, "hash_matches", container_hash_matches(parts),
                     "post_quantum", post_quantum, "components", describe_components(parts), "tlvs",
                     tlvs, "bundle", bundle, "trailer", describe_trailer(parts->rest));
}
