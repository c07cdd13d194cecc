#include "host/image/keys/key.h"
#include "tests/vectors/generator.h"
#include "tests/vectors/reference25519.h"

static void generate_field(int unused) {
    (void)unused;
    static const uint32_t factors[] = {0, 1, 9, 121665, (1 << 26) - 1};
    const number edges[] = {number_small(0), number_p(), number_near_power(256, -1)};
    for (size_t i = 0; i < 400; i++) {
        const number factor = number_small(factors[i % 5]);
        const number a = i < 45 ? edges[i / 5 % 3] : number_extreme(NUMBER_SHORT);
        const number b = i < 45 ? edges[i / 15] : number_extreme(NUMBER_SHORT);
        print_number("a", a);
        print_number("b", b);
        print_number("factor", factor);
        print_number("scaled", modulo_p(BN_mod_add, modulo_p(BN_mod_mul, a, factor), b));
        print_number("inverse", inverse_modulo_p(a));
        generator_result(true);
    }
}

/* Returns whether OpenSSL gives a result, as it does unless that is zero. */
static bool print_exchange(number scalar, number u) {
    AUTO_KEY own =
        EVP_PKEY_new_raw_private_key_ex(NULL, ALGORITHM_X25519, NULL, scalar.bytes, NUMBER_SHORT);
    AUTO_KEY peer = key_from_raw(ALGORITHM_X25519, u.bytes, NUMBER_SHORT);
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, own, NULL);
    generator_require(context != NULL && EVP_PKEY_derive_init(context) == 1 &&
                      EVP_PKEY_derive_set_peer(context, peer) == 1);
    number out = number_small(0);
    size_t size = NUMBER_SHORT;
    const bool derived = EVP_PKEY_derive(context, out.bytes, &size) == 1;
    EVP_PKEY_CTX_free(context);
    print_number("scalar", scalar);
    print_number("u", u);
    print_number("out", out);
    generator_result(derived);
    return derived;
}

/* With bit 255 clear, and set. */
static void print_point(number u, bool has_small_order) {
    generator_require(print_exchange(number_random(NUMBER_SHORT), u) != has_small_order);
    u.bytes[NUMBER_SHORT - 1] |= 0x80;
    generator_require(print_exchange(number_random(NUMBER_SHORT), u) != has_small_order);
}

/* The map of RFC 7748, section 4.1: u = (1 + y) / (1 - y). */
static number montgomery_u(curve_point point) {
    const number one = number_small(1);
    return modulo_p(BN_mod_mul, modulo_p(BN_mod_add, one, point.y),
                    inverse_modulo_p(modulo_p(BN_mod_sub, one, point.y)));
}

static void generate_exchanges(int unused) {
    (void)unused;
    /* The points of small order, and each of them added to the base point. */
    for (uint32_t i = 1; i < 8; i++) {
        const curve_point small = curve_multiply(number_small(i), curve_order_8());
        print_point(montgomery_u(small), true);
        print_point(montgomery_u(curve_add(small, curve_base())), false);
    }
    /* Every u that is not canonical, and those just below. The twist has order 4 at p - 1. */
    for (int32_t offset = -3; offset < 19; offset++) {
        print_point(number_offset(number_p(), offset), offset >= -1 && offset <= 1);
    }
    for (unsigned i = 0; i < 60; i++) {
        const number scalar = i < 2    ? number_near_power(256, -(int32_t)i)
                              : i < 30 ? number_extreme(NUMBER_SHORT)
                                       : number_random(NUMBER_SHORT);
        print_exchange(scalar, number_small(9));
        print_exchange(scalar, i % 2 ? number_extreme(NUMBER_SHORT) : number_random(NUMBER_SHORT));
    }
}

VECTOR_GENERATOR(field, "field25519-ladder", generate_field, 0)
VECTOR_GENERATOR(x25519, "x25519", generate_exchanges, 0)
