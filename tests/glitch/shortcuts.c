#include "tests/glitch/shortcuts.h"

#include <string.h>

#include "host/base/buffer.h"
#include "lib/crypto/bytes.h"
#include "lib/crypto/ed25519.h"
#include "lib/crypto/keccak.h"
#include "lib/crypto/mldsa.h"
#include "lib/crypto/poly1305_blocks.h"
#include "lib/crypto/sha2.h"
#include "lib/crypto/sha256.h"
#include "lib/crypto/sha512.h"
#include "lib/crypto/slhdsa.h"
#include "lib/format/storage.h"
#include "lib/store/derive.h"
#include "tests/glitch/memo.h"
#include "tests/glitch/symbols.h"

enum {
    ARGUMENTS = 7,
    SHORT = 4, /* fewer bytes than this are quicker on the core */
    MOST_BLOCKS = 1024,
    RESULTS_LIMIT = 1 << 26,
    KECCAK_SIZE = 200,
};

typedef struct {
    core *cpu;
    uint32_t a[ARGUMENTS]; /* a[0] also takes the result */
    uint64_t key;          /* of the function, and all the input so far */
    bool odd;              /* an argument does not point to memory */
} call;

static buffer results;
static uint32_t port_address;

static const uint8_t *view(call *self, uint32_t address, uint32_t size) {
    const uint8_t *bytes = core_view(self->cpu, address, size);
    self->odd |= bytes == NULL;
    return bytes;
}

static const uint8_t *input(call *self, uint32_t address, uint32_t size) {
    const uint8_t *bytes = view(self, address, size);
    self->key = bytes != NULL ? fingerprint(self->key, bytes, size) : 0;
    return bytes;
}

static void *output(call *self, uint32_t address, uint32_t size) {
    uint8_t *bytes = core_ram(self->cpu, address, size);
    self->odd |= bytes == NULL;
    return bytes;
}

/* The device's pqb_source is five words, from `mapped` to `size`. */
static pqb_source input_source(call *self, uint32_t address) {
    const uint8_t *words = view(self, address, 20);
    const uint32_t size = words != NULL ? pqb_load_le32(words + 16) : 0;
    return pqb_source_memory(words != NULL ? input(self, pqb_load_le32(words), size) : NULL, size);
}

static bool recall(const call *self, void *out, size_t size) {
    const uint32_t end = memo_get(self->key);
    if (end != 0) {
        memcpy(out, results.data + end - size, size);
    }
    return end != 0;
}

static void remember(const call *self, const void *out, size_t size) {
    if (results.size < RESULTS_LIMIT) {
        buffer_append(&results, out, size);
        memo_put(self->key, (uint32_t)results.size);
    }
}

/* Unless the call is odd, gives `out` its remembered bytes, or else does `work`. */
#define MEMOISED(self, out, size, work)                                                            \
    (!(self)->odd && (recall(self, out, size) || ((work), remember(self, out, size), true)))

static bool copy(call *self) {
    const uint32_t *a = self->a;
    void *to = output(self, a[0], a[2]);
    const uint8_t *from = view(self, a[1], a[2]);
    const bool apart = a[0] - a[1] >= a[2] && a[1] - a[0] >= a[2];
    return !self->odd && apart && memcpy(to, from, a[2]) != NULL;
}

static bool fill(call *self) {
    void *to = output(self, self->a[0], self->a[2]);
    return !self->odd && self->a[1] <= UINT8_MAX && memset(to, (int)self->a[1], self->a[2]) != NULL;
}

static bool equal(call *self) {
    const uint8_t *left = view(self, self->a[0], self->a[2]);
    const uint8_t *right = view(self, self->a[1], self->a[2]);
    if (self->odd) {
        return false;
    }
    self->a[0] = pqb_equal(left, right, self->a[2]);
    return true;
}

static bool compress(call *self, void (*kernel)(void *, const uint8_t *, size_t), uint32_t block) {
    const uint32_t count = self->a[2];
    void *hash = output(self, self->a[0], block / 2);
    (void)input(self, self->a[0], block / 2);
    const uint8_t *blocks = count - 1 < MOST_BLOCKS ? input(self, self->a[1], count * block) : NULL;
    return blocks != NULL && MEMOISED(self, hash, block / 2, kernel(hash, blocks, count));
}

static bool sha256_blocks(call *self) {
    return compress(self, pqb_sha256_blocks, 64);
}

static bool sha512_blocks(call *self) {
    return compress(self, pqb_sha512_blocks, 128);
}

static bool sha256_update(call *self) {
    pqb_sha256_state *state = output(self, self->a[0], sizeof *state);
    (void)input(self, self->a[0], sizeof *state);
    const uint8_t *bytes = input(self, self->a[1], self->a[2]);
    return MEMOISED(self, state, sizeof *state, pqb_sha256_update(state, bytes, self->a[2]));
}

static bool sha512_update(call *self) {
    pqb_sha512_state *state = output(self, self->a[0], sizeof *state);
    (void)input(self, self->a[0], sizeof *state);
    const uint8_t *bytes = input(self, self->a[1], self->a[2]);
    return MEMOISED(self, state, sizeof *state, pqb_sha512_update(state, bytes, self->a[2]));
}

static bool keccak(call *self) {
    uint32_t *lanes = output(self, self->a[0], KECCAK_SIZE);
    return !self->odd && (pqb_keccak(lanes), true);
}

static bool poly1305_blocks(call *self) {
    const uint32_t *a = self->a;
    pqb_poly1305_state *state = output(self, a[0], sizeof *state);
    const uint8_t *blocks = a[2] - 1 < MOST_BLOCKS ? view(self, a[1], 16 * a[2]) : NULL;
    return !self->odd && blocks != NULL && (pqb_poly1305_blocks(state, blocks, a[2], a[3]), true);
}

static bool derive(call *self) {
    const uint32_t *a = self->a;
    uint8_t *out = output(self, a[0], PQB_DERIVED_SIZE);
    self->key = mix(self->key, a[2]);
    const uint8_t *secret = input(self, a[1], PQB_SECRET_SIZE);
    const uint8_t *data = input(self, a[3], a[4]);
    return MEMOISED(self, out, PQB_DERIVED_SIZE,
                    pqb_derive(out, secret, (pqb_use)a[2], data, a[4]));
}

static bool slhdsa(call *self) {
    uint32_t *a = self->a;
    const pqb_slhdsa_set set = (pqb_slhdsa_set)a[0];
    const uint8_t *key = input(self, a[1], pqb_slhdsa_key_size(set));
    const pqb_source signature = input_source(self, a[2]);
    const uint8_t *context = input(self, a[3], a[4]);
    const uint8_t *message = input(self, a[5], a[6]);
    return MEMOISED(self, a, sizeof *a,
                    *a = pqb_slhdsa_verify(set, key, &signature, context, a[4], message, a[6]));
}

static bool mldsa(call *self, __typeof__(pqb_mldsa_verify) *verify) {
    uint32_t *a = self->a;
    const pqb_mldsa_set set = (pqb_mldsa_set)a[0];
    pqb_mldsa_work *work = output(self, a[6], sizeof *work);
    const pqb_source key = input_source(self, a[1]);
    const uint8_t *context = input(self, a[2], a[3]);
    const uint8_t *message = input(self, a[4], a[5]);
    if (self->odd) {
        return false;
    }
    self->key = fingerprint(self->key, pqb_mldsa_signature_buffer(set, work),
                            pqb_mldsa_signature_size(set));
    return MEMOISED(self, a, sizeof *a,
                    *a = verify(set, &key, context, a[3], message, a[5], work)) &&
           memset(work, 0, sizeof *work) != NULL;
}

static bool mldsa_prepared(call *self) {
    return mldsa(self, pqb_mldsa_verify);
}

static bool mldsa_streamed(call *self) {
    return mldsa(self, pqb_mldsa_verify_streamed);
}

static bool ed25519_prepared(call *self) {
    uint32_t *a = self->a;
    const pqb_source key = input_source(self, a[0]);
    const uint8_t *signature = input(self, a[1], PQB_ED25519_SIGNATURE_SIZE);
    const uint8_t *message = input(self, a[2], a[3]);
    return MEMOISED(self, a, sizeof *a, *a = pqb_ed25519_verify(&key, signature, message, a[3]));
}

static bool ed25519_streamed(call *self) {
    static pqb_ed25519_work work;
    uint32_t *a = self->a;
    (void)output(self, a[4], sizeof work);
    const uint8_t *key = input(self, a[0], PQB_ED25519_KEY_SIZE);
    const uint8_t *signature = input(self, a[1], PQB_ED25519_SIGNATURE_SIZE);
    const uint8_t *message = input(self, a[2], a[3]);
    return MEMOISED(self, a, sizeof *a,
                    *a = pqb_ed25519_verify_streamed(key, signature, message, a[3], &work));
}

/* The device's pqb_writer differs from the host's only in the pointer that comes first. Its
 * pqb_storage is two words. */
static bool writer_flush(call *self) {
    const uint32_t rest =
        offsetof(pqb_writer, pending) - offsetof(pqb_writer, offset) + PQB_MAX_WRITE_UNIT;
    uint8_t *words = output(self, self->a[0], 4 + rest);
    const uint8_t *pointers = words != NULL ? view(self, pqb_load_le32(words), 8) : NULL;
    if (pointers == NULL || pqb_load_le32(pointers) != port_address) {
        return false;
    }
    pqb_storage storage = {NULL, output(self, pqb_load_le32(pointers + 4), sizeof(pqb_meter))};
    pqb_writer writer = {.storage = &storage};
    memcpy(&writer.offset, words + 4, rest);
    storage.flash = board_driver(writer.offset);
    if (self->odd || storage.flash == NULL ||
        writer.used > PQB_MAX_WRITE_UNIT - writer.offset % PQB_MAX_WRITE_UNIT) {
        return false;
    }
    self->a[0] = pqb_writer_flush(&writer);
    memcpy(words + 4, &writer.offset, rest);
    return true;
}

static bool storage_program(call *self) {
    const uint8_t *pointers = view(self, self->a[0], 8);
    if (pointers == NULL || pqb_load_le32(pointers) != port_address) {
        return false;
    }
    const uint32_t offset = self->a[1];
    const uint32_t size = self->a[3];
    const pqb_storage storage = {board_driver(offset),
                                 output(self, pqb_load_le32(pointers + 4), sizeof(pqb_meter))};
    const uint8_t *data = output(self, self->a[2], size);
    if (self->odd || storage.flash == NULL || size % 4 != 0 || size > PQB_MAX_WRITE_UNIT ||
        board_driver(offset + size) == NULL) {
        return false;
    }
    self->a[0] = pqb_storage_program(&storage, offset, data, size);
    return true;
}

/* As on a board whose tables cannot be written. The boot goes on, and verifies streamed. */
static bool decline_to_prepare(call *self) {
    self->a[0] = false;
    return true;
}

static const struct {
    const char *name;
    bool (*run)(call *);
    bool sized; /* the third argument counts bytes */
} shortcuts[] = {
    {NULL, NULL, false},
    {"pqb_copy", copy, true},
    {"pqb_fill", fill, true},
    {"pqb_equal", equal, true},
    {"pqb_sha256_blocks", sha256_blocks, false},
    {"pqb_sha512_blocks", sha512_blocks, false},
    {"pqb_sha256_update", sha256_update, false},
    {"pqb_sha512_update", sha512_update, false},
    {"pqb_keccak", keccak, false},
    {"pqb_poly1305_blocks", poly1305_blocks, false},
    {"pqb_derive", derive, false},
    {"pqb_slhdsa_verify", slhdsa, false},
    {"pqb_mldsa_verify", mldsa_prepared, false},
    {"pqb_mldsa_verify_streamed", mldsa_streamed, false},
    {"pqb_ed25519_verify", ed25519_prepared, false},
    {"pqb_ed25519_verify_streamed", ed25519_streamed, false},
    {"pqb_writer_flush", writer_flush, false},
    {"pqb_storage_program", storage_program, false},
    {"pqb_ed25519_prepare", decline_to_prepare, false},
};
static uint8_t shortcut_at[CODE_PLACES];

void shortcuts_open(void) {
    port_address = symbol_address("pqb_this_port");
    for (size_t i = 1; i < sizeof shortcuts / sizeof shortcuts[0]; i++) {
        shortcut_at[code_place(optional_symbol_address(shortcuts[i].name))] = (uint8_t)i;
    }
}

bool shortcut_take(core *cpu, uint32_t pc) {
    const uint8_t index = shortcut_at[code_place(pc)];
    if (index == 0 || (shortcuts[index].sized && core_get(cpu, A0 + 2) < SHORT)) {
        return false;
    }
    call self = {.cpu = cpu};
    for (int i = 0; i < ARGUMENTS; i++) {
        self.a[i] = core_get(cpu, A0 + i);
    }
    /* The first argument of some is a parameter set. */
    self.key = mix(index, self.a[0] <= UINT8_MAX ? self.a[0] : 0);
    if (!shortcuts[index].run(&self)) {
        return false;
    }
    core_return(cpu, self.a[0]);
    return true;
}
