/* The device's sender and the server's recipient together, and what each of them refuses. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <openssl/err.h>
#include <pthread.h>
#include <string.h>

#include "host/base/error.h"
#include "host/fleet/hpke/hpke.h"
#include "host/image/keys/key.h"
#include "lib/crypto/bytes.h"
#include "lib/crypto/hpke.h"
#include "tests/kem/keys.h"

#define INFO "info"
#define AAD "aad"
#define PLAIN "a message that is longer than one block of the key stream of ChaCha20"

enum {
    SIZE = sizeof PLAIN - 1,
    SEALED_SIZE = SIZE + AEAD_TAG_SIZE,
    UNWRITTEN = 0xA5,
    THREADS = 4,
};

typedef struct {
    uint8_t enc[XWING_ENC_SIZE];
    uint8_t sealed[SEALED_SIZE];
} request;

static hpke_suite *suite;
static xwing_key *server;
static pqb_hpke_work work;

static int make_server(void **state) {
    (void)state;
    suite = hpke_suite_new();
    server = xwing_key_from_seed((uint8_t[XWING_SEED_SIZE]){1});
    return suite == NULL;
}

static int free_server(void **state) {
    (void)state;
    hpke_suite_free(&suite);
    xwing_key_free(&server);
    return 0;
}

static bool set_up_device(const pqb_source *key, pqb_hpke_context *context, uint8_t *enc) {
    static const uint8_t random[PQB_HPKE_RANDOM_SIZE] = {2, [40] = 3};
    memset(&work, 0, sizeof work);
    return pqb_hpke_setup(context, enc, key, INFO, sizeof INFO - 1, random, &work);
}

static bool seal(pqb_hpke_context *context, request *out) {
    memcpy(out->sealed, PLAIN, SIZE);
    return pqb_hpke_encrypt(context, AAD, sizeof AAD - 1, out->sealed, SIZE, out->sealed + SIZE);
}

static request send_request(pqb_hpke_context *context) {
    const pqb_source key = pqb_source_memory(xwing_public_bytes(server), XWING_PUBLIC_SIZE);
    request out;
    assert_true(set_up_device(&key, context, out.enc) && seal(context, &out));
    return out;
}

static bool opens_next(hpke_suite *own, hpke_context *context, const request *in) {
    uint8_t plain[SIZE];
    return hpke_decrypt(own, context, HPKE_TEXT(AAD), (hpke_bytes){in->sealed, SEALED_SIZE},
                        plain) &&
           memcmp(plain, PLAIN, SIZE) == 0;
}

static bool opens(hpke_suite *own, xwing_key *key, hpke_bytes info, const request *in) {
    AUTO_HPKE_CONTEXT context;
    return hpke_setup_recipient(own, key, in->enc, info, &context) && opens_next(own, &context, in);
}

/* A refusal records nothing, and leaves the server able to open the real request. */
static void expect_refusal(const request *altered, const request *real) {
    assert_false(opens(suite, server, HPKE_TEXT(INFO), altered));
    assert_int_equal(error_recorded(), ERROR_NONE);
    assert_int_equal(ERR_peek_error(), 0);
    assert_true(opens(suite, server, HPKE_TEXT(INFO), real));
}

static void an_altered_request_does_not_open(void **state) {
    (void)state;
    const request real = send_request(&(pqb_hpke_context){0});
    /* A sample of the ML-KEM half, and every byte after it. */
    for (size_t at = 0; at < sizeof real; at += at < PQB_MLKEM_CIPHERTEXT_SIZE ? 17 : 1) {
        request altered = real;
        ((uint8_t *)&altered)[at] ^= (uint8_t)(1 << at % 8);
        expect_refusal(&altered, &real);
    }
    request small_order = real;
    memset(small_order.enc + PQB_MLKEM_CIPHERTEXT_SIZE, 0, PQB_X25519_SIZE);
    assert_false(xwing_decapsulate(suite, server, small_order.enc, (uint8_t[HPKE_SECRET_SIZE]){0}));
    expect_refusal(&small_order, &real);

    AUTO_XWING_KEY other = xwing_key_from_seed((uint8_t[XWING_SEED_SIZE]){4});
    assert_false(opens(suite, other, HPKE_TEXT(INFO), &real));
    assert_false(opens(suite, server, HPKE_EMPTY, &real));
}

static void a_failed_open_releases_no_text(void **state) {
    (void)state;
    const aead_key key = {{5}, {6}};
    uint8_t sealed[SEALED_SIZE];
    uint8_t plain[SIZE];
    assert_true(aead_encrypt(suite, &key, HPKE_EMPTY, HPKE_TEXT(PLAIN), sealed));
    assert_false(
        aead_decrypt(suite, &key, HPKE_TEXT(AAD), (hpke_bytes){sealed, SEALED_SIZE}, plain));
    assert_true(pqb_all(plain, 0, sizeof plain));
    for (size_t size = 0; size < SEALED_SIZE; size++) {
        assert_false(aead_decrypt(suite, &key, HPKE_EMPTY, (hpke_bytes){sealed, size}, plain));
    }
}

static void messages_open_once_and_in_order(void **state) {
    (void)state;
    pqb_hpke_context device;
    const request first = send_request(&device);
    request second;
    assert_true(seal(&device, &second));
    AUTO_HPKE_CONTEXT context;
    assert_true(hpke_setup_recipient(suite, server, first.enc, HPKE_TEXT(INFO), &context));
    assert_false(opens_next(suite, &context, &second));
    assert_true(opens_next(suite, &context, &first));
    assert_false(opens_next(suite, &context, &first));
    assert_true(opens_next(suite, &context, &second));

    /* Neither side lets the sequence wrap round to a nonce that it has used. */
    device.sequence = context.sequence = UINT32_MAX - 1;
    assert_true(seal(&device, &second) && opens_next(suite, &context, &second));
    assert_false(seal(&device, &second));
    assert_memory_equal(second.sealed, PLAIN, SIZE);
    assert_false(hpke_encrypt(suite, &context, HPKE_EMPTY, HPKE_TEXT(PLAIN), second.sealed));
}

static void an_export_past_its_limits_is_refused(void **state) {
    (void)state;
    static uint8_t out[255 * 32 + 1];
    const uint8_t label[PQB_HPKE_MAX_LABEL_SIZE + 1] = {0};
    assert_false(pqb_hpke_export(&(pqb_hpke_context){0}, label, sizeof label, out, 32));
    assert_false(pqb_hpke_export(&(pqb_hpke_context){0}, "", 0, out, sizeof out));
    assert_true(pqb_all(out, 0, sizeof out));
    assert_false(hpke_export(suite, &(hpke_context){0}, HPKE_EMPTY, out, sizeof out));
}

static bool work_has_no_secret(void) {
    return pqb_all(work.secrets, 0, sizeof work.secrets) &&
           pqb_all(work.mlkem.y, 0, sizeof work.mlkem.y) &&
           pqb_all(&work.mlkem.sum, 0, sizeof work.mlkem.sum) &&
           pqb_all(&work.mlkem.sponge, 0, sizeof work.mlkem.sponge) &&
           pqb_all(work.mlkem.seeds, 0, sizeof work.mlkem.seeds);
}

static void expect_unusable(pqb_source key) {
    struct {
        pqb_hpke_context context;
        uint8_t enc[XWING_ENC_SIZE];
    } out;
    memset(&out, UNWRITTEN, sizeof out);
    assert_false(set_up_device(&key, &out.context, out.enc));
    assert_true(pqb_all(&out, UNWRITTEN, sizeof out));
    assert_true(work_has_no_secret());
}

/* It gives a good key, but reports a failure. */
static bool failing_read(void *context, uint32_t address, void *out, uint32_t size) {
    memcpy(out, (const uint8_t *)context + address, size);
    return false;
}

static void the_device_refuses_an_unusable_key(void **state) {
    (void)state;
    send_request(&(pqb_hpke_context){0});
    assert_true(work_has_no_secret());

    uint8_t key[XWING_PUBLIC_SIZE + 1] = {0};
    memcpy(key, xwing_public_bytes(server), XWING_PUBLIC_SIZE);
    expect_unusable(pqb_source_memory(key, XWING_PUBLIC_SIZE - 1));
    expect_unusable(pqb_source_memory(key, XWING_PUBLIC_SIZE + 1));
    expect_unusable((pqb_source){.read = failing_read, .context = key, .size = XWING_PUBLIC_SIZE});
    pqb_store_le16(key, PQB_MLKEM_Q);
    expect_unusable(pqb_source_memory(key, XWING_PUBLIC_SIZE));
    pqb_store_le16(key, 0);
    memset(key + PQB_MLKEM_KEY_SIZE, 0, PQB_X25519_SIZE);
    expect_unusable(pqb_source_memory(key, XWING_PUBLIC_SIZE));
}

static void the_server_needs_both_private_keys(void **state) {
    (void)state;
    AUTO_KEY mlkem = key_generate(ALGORITHM_MLKEM);
    AUTO_KEY x25519 = key_generate(ALGORITHM_X25519);
    AUTO_KEY ed25519 = key_generate(ALGORITHM_ED25519);
    const uint8_t *bytes = xwing_public_bytes(server);
    AUTO_KEY public_mlkem = key_from_raw(ALGORITHM_MLKEM, bytes, PQB_MLKEM_KEY_SIZE);
    AUTO_KEY public_x25519 =
        key_from_raw(ALGORITHM_X25519, bytes + PQB_MLKEM_KEY_SIZE, PQB_X25519_SIZE);
    EVP_PKEY *const pairs[][2] = {
        {public_mlkem, x25519}, {NULL, x25519}, {mlkem, public_x25519}, {mlkem, ed25519}};
    for (size_t i = 0; i < 4; i++) {
        assert_null(xwing_private_key(pairs[i][0], pairs[i][1]));
        assert_string_equal(error_message(), i < 2 ? "the server needs a private ML-KEM-768 key"
                                                   : "the server needs a private X25519 key");
        error_clear();
    }
}

typedef struct {
    hpke_suite *suite;
    xwing_key *private_key, *public_key;
    pthread_t thread;
    bool succeeded;
} worker;

static void *exchange_many(void *argument) {
    worker *self = argument;
    request sent = {0};
    self->succeeded = true;
    for (unsigned i = 0; i < 100 && self->succeeded; i++) {
        const request last = sent;
        AUTO_HPKE_CONTEXT context;
        self->succeeded =
            hpke_setup_sender(self->suite, self->public_key, NULL, HPKE_TEXT(INFO), sent.enc,
                              &context) &&
            hpke_encrypt(self->suite, &context, HPKE_TEXT(AAD), HPKE_TEXT(PLAIN), sent.sealed) &&
            memcmp(sent.sealed, last.sealed, SEALED_SIZE) != 0 &&
            opens(self->suite, self->private_key, HPKE_TEXT(INFO), &sent);
    }
    return NULL;
}

static void threads_share_keys_but_not_contexts(void **state) {
    (void)state;
    AUTO_KEY mlkem = key_generate(ALGORITHM_MLKEM);
    AUTO_KEY x25519 = key_generate(ALGORITHM_X25519);
    worker workers[THREADS];
    for (worker *w = workers; w < workers + THREADS; w++) {
        w->suite = hpke_suite_new();
        w->private_key = xwing_private_key(mlkem, x25519);
        w->public_key = xwing_public_key(xwing_public_bytes(w->private_key));
        assert_int_equal(pthread_create(&w->thread, NULL, exchange_many, w), 0);
    }
    for (worker *w = workers; w < workers + THREADS; w++) {
        assert_int_equal(pthread_join(w->thread, NULL), 0);
        assert_true(w->succeeded);
        hpke_suite_free(&w->suite);
        xwing_key_free(&w->private_key);
        xwing_key_free(&w->public_key);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_altered_request_does_not_open),
        cmocka_unit_test(a_failed_open_releases_no_text),
        cmocka_unit_test(messages_open_once_and_in_order),
        cmocka_unit_test(an_export_past_its_limits_is_refused),
        cmocka_unit_test(the_device_refuses_an_unusable_key),
        cmocka_unit_test(the_server_needs_both_private_keys),
        cmocka_unit_test(threads_share_keys_but_not_contexts),
    };
    return cmocka_run_group_tests(tests, make_server, free_server);
}
