/* The files of a project: layouts, a device folder's JSON, keys and passphrases. An input's first
 * byte chooses the reader. A layout file is the rest; any other is a sound file that it changes. */
#include <openssl/pem.h>
#include <openssl/pkcs12.h>
#include <string.h>
#include <unistd.h>

#include "host/base/file.h"
#include "host/cli/guard.h"
#include "host/cli/passphrase.h"
#include "host/fleet/enrolment.h"
#include "host/image/board/rows.h"
#include "host/image/keys/key_folder.h"
#include "host/image/keys/pem.h"
#include "host/image/layout/layout.h"
#include "host/image/layout/request.h"
#include "host/provision/folder.h"
#include "host/provision/json_file.h"
#include "host/provision/known.h"
#include "lib/format/layout.h"
#include "tests/fuzz/support/notary.h"
#include "tests/sim/steps.h"
#include "tests/support/boards.h"

WRAP(fsync);

#define PASSPHRASE "passphrase"

static const char *const boards[] = {NULL,          "qemu-virt",     "qemu-virt-small",
                                     "qemu-virt64", "qemu-sifive-u", "esp32c6"};
static char *folder;
static pqb_root_key roots[PQB_ROOT_COUNT];
static pqb_claims running;
static json_t *manifest, *identity, *known; /* as they were written */
static buffer keys[4];

int __wrap_fsync(int file) {
    (void)file;
    return 0;
}

static void put(const char *name, span bytes) {
    AUTO_TEXT path = in_scratch(name);
    assert_true(file_write(path, bytes.data, bytes.size, 0600));
}

static json_t *get(const char *name) {
    AUTO_TEXT path = in_scratch(name);
    return json_file_read(path, 1);
}

/* The encrypted key takes one round of PBKDF2, where a real one takes scrypt. */
static void encode_keys(void) {
    const key_set *set = product_keys(0);
    const uint8_t salt[8] = {0};
    PKCS8_PRIV_KEY_INFO *plain = EVP_PKEY2PKCS8(set->key[KEY_ED25519]);
    X509_SIG *sealed = PKCS8_encrypt(-1, EVP_aes_128_ecb(), PASSPHRASE, -1, (uint8_t *)salt,
                                     sizeof salt, 1, plain);
    BIO *memory = BIO_new(BIO_s_mem());
    char *text = NULL;
    assert_true(sealed != NULL && PEM_write_bio_PKCS8(memory, sealed) == 1);
    const long size = BIO_get_mem_data(memory, &text);
    buffer_append(&keys[3], text, (size_t)size);
    BIO_free(memory);
    X509_SIG_free(sealed);
    PKCS8_PRIV_KEY_INFO_free(plain);
    assert_true(pem_encode_public(set->key[KEY_ED25519], &keys[0]) &&
                pem_encode_private(set->key[KEY_ED25519], NULL, &keys[1]) &&
                pem_encode_private(set->key[KEY_SERVER_X25519], NULL, &keys[2]));
}

void fuzz_start(void) {
    static const char layout[] = "[partition a]\nsize = 16K\n[partition b]\nsize = 8K\n";
    device_identity device = {.product_class = {1}};
    const char *path = as_file((span){(const uint8_t *)layout, strlen(layout)});
    folder = in_scratch("");
    assert_true(layout_board(NULL, path, &device.board) && key_set_roots(product_keys(0), roots) &&
                device_manifest_write(folder, &device.board, device.handoff) &&
                identity_derive(&device, (uint8_t[PQB_SECRET_SIZE]){0}) &&
                identity_write(folder, &device) && known_record(folder, roots, FIRST_BUNDLE, V1) &&
                hash_bytes("SHA256", V1.data, V1.size - PQB_IMAGE_TAIL_SIZE, running.image));
    memcpy(running.bundle, running.image, sizeof running.bundle); /* which no bundle has */
    manifest = get(DEVICE_MANIFEST);
    identity = get(IDENTITY_FILE);
    known = get(KNOWN_FILE);
    encode_keys();
}

static void check_rows(const board *target) {
    layout_row rows[LAYOUT_MAX_ROWS];
    const size_t count = layout_rows(target, rows);
    const pqb_region data = target->layout.data;
    uint64_t end = 0;
    for (const layout_row *row = rows; row < rows + count; row++) {
        const uint64_t start = row->region.offset;
        assert_true(start >= end || row->region.size == 0);
        end = row->region.size != 0 ? start + row->region.size : end;
        /* The application may write all of `data`, and erases it by whole blocks. */
        assert_true(row->is_partition ? start >= data.offset && end <= data.offset + data.size
                                      : end <= data.offset || start >= data.offset + data.size);
        for (const layout_row *other = rows; other < row; other++) {
            assert_false(row->is_partition && other->is_partition &&
                         strcmp(row->name, other->name) == 0);
        }
    }
    assert_true(end <= target->flash_size);
    assert_int_equal((data.offset | data.size) % target->erase_block, 0);
}

/* A layout suits the bootloader and both hand-offs, and comes back from storage the same. */
static void check_layout(const board *target) {
    const board *shipped = board_named(target->name);
    if (board_has_own_layout(target)) {
        return;
    }
    assert_true(pqb_layout_valid(&target->layout));
    assert_int_equal(target->layout.primary.offset, shipped->layout.primary.offset);
    assert_in_range(board_pmp_entries(target, PQB_HANDOFF_LOCKED), 1, PQB_PMP_ENTRIES);
    assert_in_range(board_pmp_entries(target, PQB_HANDOFF_MONITOR), 1, PQB_PMP_ENTRIES);
    check_rows(target);
    AUTO_JSON stored = json_object();
    layout_store(stored, target);
    board restored = *shipped;
    assert_true(layout_restore("stored", stored, &restored) &&
                layouts_equal(&restored.layout, &target->layout));
}

static void read_layout(span *input) {
    const char *name = boards[take_byte(input) % COUNT_OF(boards)];
    const char *path = as_file(*input);
    board target;
    if (explained(layout_board(name, path, &target), path)) {
        check_layout(&target);
    }
}

/* Removes, repeats or replaces one value, at any depth. */
static void change_value(span *input, json_t *parent) {
    void *member = NULL;
    size_t index = 0;
    json_t *value = parent;
    for (unsigned depth = 1 + take_byte(input) % 4;
         depth > 0 && json_array_size(value) + json_object_size(value) > 0; depth--) {
        parent = value;
        index = take_byte(input) % (json_array_size(parent) + json_object_size(parent));
        member = json_object_iter(parent);
        for (size_t i = 0; i < index && member != NULL; i++) {
            member = json_object_iter_next(parent, member);
        }
        value = member != NULL ? json_object_iter_value(member) : json_array_get(parent, index);
    }
    const uint8_t how = take_byte(input);
    if (how % 4 == 0) {
        json_object_del(parent, json_object_iter_key(member));
        json_array_remove(parent, index);
    } else if (how % 4 == 1) {
        json_array_append_new(parent, json_deep_copy(value));
    } else if (how % 4 == 2) {
        json_integer_set(value, (json_int_t)(int16_t)take_number(input, 2) * (1 << how / 4 % 24));
    } else {
        const span text = take_bytes(input, how / 4);
        AUTO_JSON typed = json_loadb((const char *)text.data, text.size, JSON_DECODE_ANY, NULL);
        typed = typed != NULL ? typed : json_stringn((const char *)text.data, text.size);
        json_object_iter_set(parent, member, typed);
        json_array_set(parent, index, typed);
    }
}

static void put_changed(span *input, const char *name, const json_t *sound) {
    AUTO_JSON object = json_deep_copy(sound);
    for (unsigned count = take_byte(input) % 8; count > 0; count--) {
        change_value(input, object);
    }
    AUTO_TEXT text = json_dumps(object, JSON_COMPACT);
    AUTO_BUFFER file = {0};
    buffer_append(&file, text, strlen(text));
    take_edits(input, &file, (size_t[]){0}, 1);
    put(name, span_of(&file));
}

static void read_manifest(span *input) {
    board target;
    pqb_handoff handoff = PQB_HANDOFF_COUNT;
    put_changed(input, DEVICE_MANIFEST, manifest);
    if (explained(device_manifest_read(folder, &target, &handoff), DEVICE_MANIFEST)) {
        assert_true(handoff < PQB_HANDOFF_COUNT);
        check_layout(&target);
    }
}

static void read_identity(span *input) {
    device_identity first;
    device_identity second = {0};
    uint8_t digest[EVP_MAX_MD_SIZE];
    put_changed(input, IDENTITY_FILE, identity);
    if (!explained(identity_read(folder, &first), IDENTITY_FILE)) {
        return;
    }
    assert_true(hash_bytes("SHA256", first.public_key, sizeof first.public_key, digest));
    assert_memory_equal(first.id, digest, sizeof first.id);
    check_layout(&first.board);
    assert_true(identity_write(folder, &first) && identity_read(folder, &second));
    assert_memory_equal(&first, &second, offsetof(device_identity, board));
    assert_int_equal(first.handoff, second.handoff);
}

/* As `attest`, `enroll` and `run --stage` do. */
static void read_known(span *input) {
    known_software found;
    AUTO_APPLICANTS applicants = {0};
    put_changed(input, KNOWN_FILE, known);
    const bool readable = explained(known_look_up(folder, &running, &found), KNOWN_FILE);
    assert_false(readable && found.has_bundle);
    if (take_byte(input) % 2 != 0) {
        put_changed(&(span){input->data, 0}, IDENTITY_FILE, identity);
        explained(applicants_read(folder, &applicants), KNOWN_FILE);
    } else if (explained(known_record(folder, roots, FIRST_BUNDLE, V1), folder)) {
        assert_true(known_look_up(folder, &running, &found) && found.has_image);
        assert_true(found.image.version.major == 1 && found.image.counter == 1);
    }
    notary_rewind();
}

static void put_edited(span *input, const char *name, span sound) {
    AUTO_BUFFER file = {0};
    buffer_append(&file, sound.data, sound.size);
    take_edits(input, &file, (size_t[]){0, sound.size > 32 ? sound.size - 32 : 0}, 2);
    put(name, span_of(&file));
}

/* A key that loads is of its place's kind, matches its public half, and is never overwritten. */
static void read_key(span *input) {
    const uint8_t options = take_byte(input);
    const bool private = options & 4;
    const char *name = private ? "ed25519.pem" : "ed25519.pub.pem";
    AUTO_TEXT path = in_scratch(name);
    AUTO_TEXT passphrase = in_scratch(PASSPHRASE);
    AUTO_KEY_SET set = {0};
    put("ed25519.pub.pem", span_of(&keys[0]));
    put_edited(input, name, span_of(&keys[options % COUNT_OF(keys)]));
    put_edited(input, PASSPHRASE, (span){(const uint8_t *)PASSPHRASE, strlen(PASSPHRASE)});
    if (!explained(private ? key_folder_load_private(folder, 1 << KEY_ED25519,
                                                     passphrase_from(passphrase), &set)
                           : key_folder_load(folder, 1 << KEY_ED25519, &set),
                   folder)) {
        return;
    }
    EVP_PKEY *key = set.key[KEY_ED25519];
    size_t size = 32;
    assert_true(EVP_PKEY_is_a(key, ALGORITHM_ED25519));
    assert_int_equal(EVP_PKEY_get_raw_private_key(key, (uint8_t[32]){0}, &size) == 1, private);
    assert_true(!private || EVP_PKEY_eq(key, product_keys(0)->key[KEY_ED25519]) == 1);
    assert_false(explained(guard_output(&(cli_args){0}, path), path));
}

void fuzz_one(span *input) {
    static void (*const readers[])(span *) = {read_layout, read_manifest, read_identity, read_known,
                                              read_key};
    readers[take_byte(input) % COUNT_OF(readers)](input);
}
