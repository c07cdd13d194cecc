/* Numbers and points of edwards25519, straight from the definitions of RFC 8032, section 5.1, on
 * OpenSSL's BIGNUM. It shares no code, constant or formula with the device's arithmetic. */
#ifndef PQB_TESTS_VECTORS_REFERENCE25519_H
#define PQB_TESTS_VECTORS_REFERENCE25519_H

#include <openssl/bn.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    NUMBER_SHORT = 32,
    NUMBER_LONG = 64,
};

/* Little-endian. */
typedef struct {
    uint8_t bytes[NUMBER_LONG];
} number;

/* BN_mod_add, BN_mod_sub, BN_mod_mul or BN_mod_exp. */
typedef int number_operation(BIGNUM *, const BIGNUM *, const BIGNUM *, const BIGNUM *, BN_CTX *);

number number_small(uint32_t value);
/* 2^exponent + offset, modulo 2^512. */
number number_near_power(unsigned exponent, int32_t offset);
/* a + offset, modulo 2^512. */
number number_offset(number a, int32_t offset);
number number_random(size_t size);
/* `size` bytes whose words are mostly next to 0, 2^31 or 2^32, so that carries run far. */
number number_extreme(size_t size);
bool number_equal(number a, number b);

number number_p(void);
number number_l(void);
number modulo_p(number_operation *operation, number a, number b);
number modulo_l(number_operation *operation, number a, number b);
/* Modulo 2^512. */
number unreduced(number_operation *operation, number a, number b);
number inverse_modulo_p(number a);

typedef struct {
    number x, y;
} curve_point;

/* The point with this y and an even x. False if there is none. */
bool curve_lift(curve_point *out, number y);
curve_point curve_base(void);
curve_point curve_order_8(void);
curve_point curve_add(curve_point a, curve_point b);
curve_point curve_multiply(number scalar, curve_point point);
number curve_encode(curve_point point);

/* Prints the low 32 bytes as a field of the record. */
void print_number(const char *name, number value);

#endif
