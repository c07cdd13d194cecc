#include "tests/histories/files.h"

#include "host/fleet/release_file.h"
#include "host/image/bundle.h"
#include "host/image/keys/key_folder.h"
#include "host/image/patch/patch.h"
#include "host/image/policy/policy_file.h"
#include "host/image/sign.h"
#include "tests/sim/expect.h"
#include "tests/sim/nor.h"
#include "tests/sim/product.h"

enum {
    GENERATIONS = 4,
    HEADER_SIZE = 64,
};

const bundle_truth bundles[BUNDLE_COUNT] = {
    {.epoch = 1},
    {.epoch = 2},
    {.epoch = 3, .keys = 1, .server = 1},
    {.epoch = 4, .keys = 1, .server = 1, .counter = 4},
    {.epoch = 5, .keys = 2, .server = 1},
    {.epoch = 1, .keys = 3, .server = 1, .spare = true},
    {.epoch = 2, .keys = 3, .server = 1, .spare = true},
};

static key_set generations[GENERATIONS];
static char *folders[GENERATIONS];
static uint8_t server_digests[SERVER_KEY_COUNT][DIGEST_SIZE];
static buffer stored_bundles[BUNDLE_COUNT];
static signed_file files[MAX_FILES];
static size_t file_count;

/* The third generation keeps the second's Ed25519 key, as a fleet that shares it with MCUboot
 * would.
 */
void files_begin(const char *folder) {
    generations[0] = *product_keys(0);
    for (int i = 1; i < GENERATIONS; i++) {
        generations[i] = *product_keys(1);
        key_set fresh = {0};
        assert_true(i == 1 || key_set_generate(&fresh, KEYS_IMAGE, PQB_SLHDSA_128S, PQB_MLDSA_65));
        for (int id = i == 2 ? KEY_HYBRID : KEY_ED25519; i != 1 && id <= KEY_PQC; id++) {
            generations[i].key[id] = fresh.key[id];
        }
    }
    for (int i = 0; i < GENERATIONS; i++) {
        folders[i] = text_format("%s/keys%d", folder, i);
        assert_true(key_folder_save(folders[i], &generations[i], NULL));
    }
    for (int i = 0; i < SERVER_KEY_COUNT; i++) {
        AUTO_BUFFER raw = {0};
        assert_true(key_append_raw(generations[i].key[KEY_SERVER_MLKEM], &raw) &&
                    key_append_raw(generations[i].key[KEY_SERVER_X25519], &raw) &&
                    hash_bytes("SHA256", raw.data, raw.size, server_digests[i]));
    }
}

const uint8_t *server_key_digest(int server) {
    return server_digests[server];
}

span bundle_bytes(int bundle) {
    const bundle_truth *truth = &bundles[bundle];
    if (stored_bundles[bundle].size == 0) {
        bundle_request request = {
            .epoch = truth->epoch, .counter = truth->counter, .spare = truth->spare};
        assert_true(policy_load("default", &request.policy));
        request.policy.trial_wakes += (uint16_t)bundle;
        assert_true(bundle_make(&generations[truth->keys], &request, &stored_bundles[bundle]));
    }
    return span_of(&stored_bundles[bundle]);
}

static void make(signed_file *file) {
    /* A patch saves the noise, and compression the zeros. */
    uint8_t payload[700] = {0};
    for (uint64_t i = 0, seed = 1; i < 200; i++) {
        payload[i] = (uint8_t)nor_random(&seed);
    }
    const file_truth *truth = &file->is;
    const sign_request request = {.payload = {payload, sizeof payload},
                                  .version = {.major = (uint8_t)truth->version},
                                  .counter = truth->counter,
                                  .header_size = HEADER_SIZE,
                                  .bundle = truth->bundle != NO_BUNDLE ? bundle_bytes(truth->bundle)
                                                                       : (span){0}};
    assert_true(truth->version == 0
                    ? bundle_wrap(request.bundle, &file->bytes)
                    : image_sign("image", &generations[truth->keys], &request, &file->bytes));
    assert_true(release_subject_verify("file", span_of(&file->bytes), folders[truth->keys],
                                       &file->subject));
}

const signed_file *file_of(file_truth truth) {
    for (size_t i = 0; i < file_count; i++) {
        if (memcmp(&files[i].is, &truth, sizeof truth) == 0) {
            return &files[i];
        }
    }
    assert_true(file_count < MAX_FILES);
    signed_file *file = &files[file_count];
    *file = (signed_file){.is = truth, .index = file_count++};
    make(file);
    return file;
}

const signed_file *bundle_file(int bundle) {
    return file_of((file_truth){.keys = bundles[bundle].keys, .bundle = bundle});
}

const signed_file *file_named(const uint8_t name[PQB_LABEL_SIZE]) {
    for (size_t i = 0; i < file_count; i++) {
        const release_subject *subject = &files[i].subject;
        if (memcmp(subject->digest, name, PQB_LABEL_SIZE) == 0 ||
            memcmp(subject->described.label, name, PQB_LABEL_SIZE) == 0) {
            return &files[i];
        }
    }
    return NULL;
}

WRAP(patch_make_for_images);

static size_t index_of(span bytes) {
    size_t index = 0;
    while (index < file_count && (files[index].bytes.size != bytes.size ||
                                  memcmp(files[index].bytes.data, bytes.data, bytes.size) != 0)) {
        index++;
    }
    return index < file_count ? index : MAX_FILES;
}

/* Histories share their files, so each patch is made once. */
bool __wrap_patch_make_for_images(const char *base_name, span base, const char *target_name,
                                  span target, buffer *patch) {
    static buffer made[MAX_FILES + 1][MAX_FILES];
    assert_true(index_of(target) < MAX_FILES);
    buffer *known = &made[index_of(base)][index_of(target)];
    assert_true(known->size != 0 ||
                __real_patch_make_for_images(base_name, base, target_name, target, known));
    buffer_append(patch, known->data, known->size);
    return true;
}
