#include "tests/vectors/reference25519.h"

#include <string.h>

#include "lib/crypto/bytes.h"
#include "tests/vectors/generator.h"

static BIGNUM *to_bignum(number value) {
    BIGNUM *result = BN_lebin2bn(value.bytes, NUMBER_LONG, NULL);
    generator_require(result != NULL);
    return result;
}

/* Frees the BIGNUM. */
static number from_bignum(BIGNUM *value) {
    number result;
    generator_require(BN_bn2lebinpad(value, result.bytes, NUMBER_LONG) == NUMBER_LONG);
    BN_free(value);
    return result;
}

static BIGNUM *power_of_two(unsigned exponent) {
    BIGNUM *result = BN_new();
    generator_require(result != NULL && BN_set_bit(result, (int)exponent) == 1);
    return result;
}

static number apply(number_operation *operation, number a, number b, const BIGNUM *modulus) {
    static BN_CTX *context;
    context = context != NULL ? context : BN_CTX_new();
    BIGNUM *left = to_bignum(a);
    BIGNUM *right = to_bignum(b);
    BIGNUM *result = BN_new();
    generator_require(context != NULL && result != NULL &&
                      operation(result, left, right, modulus, context) == 1);
    BN_free(left);
    BN_free(right);
    return from_bignum(result);
}

number unreduced(number_operation *operation, number a, number b) {
    static BIGNUM *modulus;
    modulus = modulus != NULL ? modulus : power_of_two(8 * NUMBER_LONG);
    return apply(operation, a, b, modulus);
}

number modulo_p(number_operation *operation, number a, number b) {
    static BIGNUM *modulus;
    modulus = modulus != NULL ? modulus : to_bignum(number_p());
    return apply(operation, a, b, modulus);
}

number modulo_l(number_operation *operation, number a, number b) {
    static BIGNUM *modulus;
    modulus = modulus != NULL ? modulus : to_bignum(number_l());
    return apply(operation, a, b, modulus);
}

number inverse_modulo_p(number a) {
    return modulo_p(BN_mod_exp, a, number_offset(number_p(), -2));
}

number number_small(uint32_t value) {
    number result = {{0}};
    pqb_store_le32(result.bytes, value);
    return result;
}

number number_offset(number a, int32_t offset) {
    return unreduced(offset < 0 ? BN_mod_sub : BN_mod_add, a, number_small((uint32_t)abs(offset)));
}

number number_near_power(unsigned exponent, int32_t offset) {
    number power = {{0}};
    if (exponent < 8 * NUMBER_LONG) {
        power.bytes[exponent / 8] = (uint8_t)(1U << exponent % 8);
    }
    return number_offset(power, offset);
}

number number_random(size_t size) {
    number result = {{0}};
    generator_random(result.bytes, size);
    return result;
}

number number_extreme(size_t size) {
    /* The last is the largest word whose product with 38 fits a word. */
    static const uint32_t centres[] = {0, UINT32_MAX, 0x80000000U, UINT32_MAX / 38};
    const uint32_t usual = centres[generator_below(2)];
    number result = {{0}};
    for (size_t i = 0; i < size; i += 4) {
        const uint32_t unusual = centres[generator_below(4)] + generator_below(5) - 2;
        pqb_store_le32(result.bytes + i, generator_below(3) > 0 ? usual : unusual);
    }
    return result;
}

bool number_equal(number a, number b) {
    return memcmp(a.bytes, b.bytes, NUMBER_LONG) == 0;
}

number number_p(void) {
    return number_near_power(255, -19);
}

number number_l(void) {
    BIGNUM *excess = NULL;
    generator_require(BN_dec2bn(&excess, "27742317777372353535851937790883648493") > 0);
    return unreduced(BN_mod_add, number_near_power(252, 0), from_bignum(excess));
}

static number times(number a, number b) {
    return modulo_p(BN_mod_mul, a, b);
}

static number over(number a, number b) {
    return times(a, inverse_modulo_p(b));
}

static number curve_d(void) {
    static number d;
    if (number_equal(d, number_small(0))) {
        d = over(number_offset(number_p(), -121665), number_small(121666));
    }
    return d;
}

/* BN_mod_sqrt as an operation. It gives 0 if there is no root. */
static int root_or_zero(BIGNUM *out, const BIGNUM *a, const BIGNUM *unused, const BIGNUM *modulus,
                        BN_CTX *context) {
    (void)unused;
    return BN_kronecker(a, modulus, context) < 0 || BN_mod_sqrt(out, a, modulus, context) != NULL;
}

bool curve_lift(curve_point *out, number y) {
    const number one = number_small(1);
    const number yy = times(y, y);
    const number xx =
        over(modulo_p(BN_mod_sub, yy, one), modulo_p(BN_mod_add, times(curve_d(), yy), one));
    const number x = modulo_p(root_or_zero, xx, xx);
    *out = (curve_point){x.bytes[0] & 1 ? modulo_p(BN_mod_sub, number_p(), x) : x, y};
    return number_equal(times(x, x), xx);
}

curve_point curve_base(void) {
    curve_point base;
    generator_require(curve_lift(&base, over(number_small(4), number_small(5))));
    return base;
}

curve_point curve_order_8(void) {
    for (uint32_t y = 2;; y++) {
        curve_point point;
        if (curve_lift(&point, number_small(y))) {
            point = curve_multiply(number_l(), point);
            if (!number_equal(curve_multiply(number_small(4), point).y, number_small(1))) {
                return point;
            }
        }
    }
}

curve_point curve_add(curve_point a, curve_point b) {
    const number xx = times(a.x, b.x);
    const number yy = times(a.y, b.y);
    const number dxxyy = times(curve_d(), times(xx, yy));
    return (curve_point){
        over(modulo_p(BN_mod_add, times(a.x, b.y), times(a.y, b.x)),
             modulo_p(BN_mod_add, number_small(1), dxxyy)),
        over(modulo_p(BN_mod_add, yy, xx), modulo_p(BN_mod_sub, number_small(1), dxxyy))};
}

curve_point curve_multiply(number scalar, curve_point point) {
    curve_point sum = {number_small(0), number_small(1)};
    size_t size = NUMBER_LONG;
    while (size > 0 && scalar.bytes[size - 1] == 0) {
        size--;
    }
    for (size_t bit = 8 * size; bit-- > 0;) {
        sum = curve_add(sum, sum);
        if (scalar.bytes[bit / 8] >> bit % 8 & 1) {
            sum = curve_add(sum, point);
        }
    }
    return sum;
}

number curve_encode(curve_point point) {
    point.y.bytes[NUMBER_SHORT - 1] |= (uint8_t)(point.x.bytes[0] << 7);
    return point.y;
}

void print_number(const char *name, number value) {
    generator_field(name, value.bytes, NUMBER_SHORT);
}
