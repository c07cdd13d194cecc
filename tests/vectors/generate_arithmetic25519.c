/* The field, the scalars and the curve of Ed25519, where random signatures never take them. */
#include "tests/vectors/generator.h"
#include "tests/vectors/reference25519.h"

static void print_field_record(number a, number b) {
    print_number("a", a);
    print_number("b", b);
    print_number("reduced", modulo_p(BN_mod_add, a, number_small(0)));
    print_number("sum", modulo_p(BN_mod_add, a, b));
    print_number("difference", modulo_p(BN_mod_sub, a, b));
    print_number("product", modulo_p(BN_mod_mul, a, b));
    print_number("square", modulo_p(BN_mod_mul, a, a));
    print_number("inverse", inverse_modulo_p(a));
    print_number("power", modulo_p(BN_mod_exp, a, number_near_power(252, -3)));
    generator_result(true);
}

static void generate_field(int unused) {
    (void)unused;
    /* Around 0, the top limb, p, 2^255, 2p and 2^256. */
    static const struct {
        unsigned exponent;
        int32_t offset;
    } edges[] = {{0, -1},    {0, 0},     {0, 18},    {0, 37},    {32, -1},  {224, -1}, {224, 0},
                 {255, -20}, {255, -19}, {255, -18}, {255, -1},  {255, 0},  {255, 18}, {256, -39},
                 {256, -38}, {256, -37}, {256, -20}, {256, -19}, {256, -2}, {256, -1}};
    const size_t count = sizeof edges / sizeof *edges;
    for (size_t i = 0; i < count * count; i++) {
        print_field_record(number_near_power(edges[i / count].exponent, edges[i / count].offset),
                           number_near_power(edges[i % count].exponent, edges[i % count].offset));
    }
    /* Long runs of one kind of division step. */
    for (unsigned exponent = 0; exponent < 256; exponent++) {
        print_field_record(number_near_power(exponent, 0), number_near_power(255 - exponent, -1));
        print_field_record(number_near_power(exponent, -1), number_near_power(exponent, 0));
    }
    for (unsigned i = 0; i < 2000; i++) {
        const number a = i % 8 == 0 ? number_random(NUMBER_SHORT) : number_extreme(NUMBER_SHORT);
        print_field_record(a,
                           i % 5 == 0 ? number_random(NUMBER_SHORT) : number_extreme(NUMBER_SHORT));
    }
}

/* `is_canonical` says whether the low half of `wide` is below L. */
static void print_scalar_record(number wide) {
    number low = number_small(0);
    for (size_t i = 0; i < NUMBER_SHORT; i++) {
        low.bytes[i] = wide.bytes[i];
    }
    const uint8_t is_canonical = number_equal(modulo_l(BN_mod_add, low, number_small(0)), low);
    generator_field("wide", wide.bytes, NUMBER_LONG);
    generator_field("is_canonical", &is_canonical, 1);
    print_number("reduced", modulo_l(BN_mod_add, wide, number_small(0)));
    generator_result(true);
}

static void generate_scalars(int unused) {
    (void)unused;
    const number order = number_l();
    for (unsigned exponent = 0; exponent <= 512; exponent++) {
        const number power = number_near_power(exponent, 0);
        const number multiple = unreduced(BN_mod_mul, order, power);
        /* Just under a multiple of L, the division's estimate of the quotient is too large. */
        for (int32_t offset = -1; offset <= 1; offset++) {
            print_scalar_record(number_offset(power, offset));
            print_scalar_record(number_offset(multiple, offset));
        }
        print_scalar_record(unreduced(BN_mod_add, order, power));
        print_scalar_record(unreduced(BN_mod_sub, order, power));
        print_scalar_record(number_extreme(NUMBER_LONG));
        print_scalar_record(number_random(NUMBER_LONG));
    }
}

static void print_encodings(number y, bool is_canonical) {
    curve_point point;
    const bool is_point = curve_lift(&point, y) && is_canonical;
    print_number("point", y);
    generator_result(is_point);
    y.bytes[NUMBER_SHORT - 1] |= 0x80;
    print_number("point", y);
    generator_result(is_point && !number_equal(point.x, number_small(0)));
}

/* Every y from p up, the same residues in canonical form, and both points whose x is 0. */
static void generate_encodings(int unused) {
    (void)unused;
    for (int32_t offset = -19; offset < 19; offset++) {
        print_encodings(number_offset(number_p(), offset), offset < 0);
        print_encodings(number_small((uint32_t)(offset + 19)), true);
        print_encodings(modulo_p(BN_mod_add, number_random(NUMBER_LONG), number_p()), true);
    }
}

/* Scalars from 2^252 up are valid, but finding a signature that has one is infeasible. The point
 * has order 8L, so that a scalar that is off by L shows. */
static void generate_products(int unused) {
    (void)unused;
    const number scalars[] = {
        number_small(0),
        number_small(1),
        number_small(2),
        number_near_power(248, -1),
        number_near_power(252, -2),
        number_near_power(252, -1),
        number_near_power(252, 0),
        number_near_power(252, 1),
        number_offset(number_l(), -2),
        number_offset(number_l(), -1),
    };
    const size_t count = sizeof scalars / sizeof *scalars;
    const curve_point point =
        curve_add(curve_multiply(number_random(4), curve_base()), curve_order_8());
    for (size_t i = 0; i < count; i++) {
        const number s = scalars[i];
        const number k = scalars[3 * i % count];
        print_number("point", curve_encode(point));
        print_number("s", s);
        print_number("k", k);
        print_number("sum", curve_encode(curve_add(curve_multiply(s, curve_base()),
                                                   curve_multiply(k, point))));
        generator_result(true);
    }
}

VECTOR_GENERATOR(field25519, "field25519", generate_field, 0)
VECTOR_GENERATOR(scalar25519, "scalar25519", generate_scalars, 0)
VECTOR_GENERATOR(encodings, "edwards25519-encoding", generate_encodings, 0)
VECTOR_GENERATOR(products, "edwards25519-multiply", generate_products, 0)
