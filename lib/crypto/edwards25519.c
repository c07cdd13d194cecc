#include "lib/crypto/edwards25519.h"

#include "lib/crypto/bytes.h"

static const pqb_fe one = {{1}};
/* -121665 / 121666 */
static const pqb_fe curve_d = {{0x135978A3, 0x75EB4DCA, 0x4141D8AB, 0x00700A4D, 0x7779E898,
                                0x8CC74079, 0x2B6FFE73, 0x52036CEE}};
/* 2^((p - 1) / 4) */
static const pqb_fe root_of_minus_one = {{0x4A0EA0B0, 0xC4EE1B27, 0xAD2FE478, 0x2F431806,
                                          0x3DFBD7A7, 0x2B4D0099, 0x4FC1DF0B, 0x2B832480}};
/* y = 4 / 5, and the even x that goes with it */
static const pqb_fe base_x = {{0x8F25D51A, 0xC9562D60, 0x9525A7B2, 0x692CC760, 0xFDD6DC5C,
                               0xC0A4E231, 0xCD6E53FE, 0x216936D3}};
static const pqb_fe base_y = {{0x66666658, 0x66666666, 0x66666666, 0x66666666, 0x66666666,
                               0x66666666, 0x66666666, 0x66666666}};

static void from_affine(pqb_point *out, const pqb_fe *x, const pqb_fe *y) {
    pqb_fe_copy(&out->x, x);
    pqb_fe_copy(&out->y, y);
    pqb_fe_copy(&out->z, &one);
    pqb_fe_copy(&out->e, x);
    pqb_fe_copy(&out->h, y);
}

void pqb_point_identity(pqb_point *out) {
    pqb_fe_set(&out->x, 0);
    from_affine(out, &out->x, &one);
}

void pqb_point_base(pqb_point *out) {
    from_affine(out, &base_x, &base_y);
}

/* The curve's equation is v x^2 = u, where u = y^2 - 1 and v = d y^2 + 1. */
static void equation_at(pqb_fe *u, pqb_fe *v, const pqb_fe *y) {
    pqb_fe_square(u, y);
    pqb_fe_mul(v, u, &curve_d);
    pqb_fe_sub(u, u, &one);
    pqb_fe_add(v, v, &one);
}

static bool is_on_curve(const pqb_fe *x, const pqb_fe *y) {
    pqb_fe u;
    pqb_fe v;
    equation_at(&u, &v, y);
    pqb_fe_mul(&v, &v, x);
    pqb_fe_mul(&v, &v, x);
    return pqb_fe_equal(&u, &v);
}

/* Finds one of the two x that go with y. False if there is none. */
static bool recover_x(pqb_fe *x, const pqb_fe *y) {
    /* If u / v is a square, then u (u v)^((p - 5) / 8) is a root of it or of its negative. */
    pqb_fe u;
    equation_at(&u, x, y);
    pqb_fe_mul(x, x, &u);
    pqb_fe_pow_p58(x, x);
    pqb_fe_mul(x, x, &u);
    if (is_on_curve(x, y)) {
        return true;
    }
    pqb_fe_mul(x, x, &root_of_minus_one);
    return is_on_curve(x, y);
}

static void store_affine(uint8_t bytes[PQB_POINT_SIZE], const pqb_fe *x, const pqb_fe *y) {
    pqb_fe_store(bytes, y);
    bytes[PQB_POINT_SIZE - 1] |= pqb_fe_is_odd(x) ? 0x80 : 0;
}

bool pqb_point_decode(pqb_point *out, const uint8_t bytes[PQB_POINT_SIZE]) {
    pqb_fe_load(&out->y, bytes);
    if (!recover_x(&out->x, &out->y)) {
        return false;
    }
    if (pqb_fe_is_odd(&out->x) != (bytes[PQB_POINT_SIZE - 1] >= 0x80)) {
        pqb_fe_negate(&out->x, &out->x);
    }
    from_affine(out, &out->x, &out->y);
    /* Neither y >= p nor a sign on x = 0 survives being encoded again. */
    uint8_t canonical[PQB_POINT_SIZE];
    store_affine(canonical, &out->x, &out->y);
    return pqb_equal(canonical, bytes, PQB_POINT_SIZE) == PQB_VALID;
}

bool pqb_point_encode(uint8_t bytes[PQB_POINT_SIZE], const pqb_point *point) {
    pqb_fe x;
    pqb_fe y;
    pqb_fe_invert_vartime(&y, &point->z);
    pqb_fe_mul(&x, &point->x, &y);
    pqb_fe_mul(&y, &point->y, &y);
    store_affine(bytes, &x, &y);
    return is_on_curve(&x, &y); /* Z = 0 gives (0, 0), which is not */
}

bool pqb_point_has_small_order(const pqb_point *point) {
    /* The order divides 8 if 4 times the point is (0, 1) or (0, -1). */
    pqb_point multiple;
    pqb_copy(&multiple, point, sizeof multiple);
    pqb_point_double(&multiple);
    pqb_point_double(&multiple);
    return pqb_fe_is_zero(&multiple.x);
}

void pqb_point_to_addend(pqb_addend *out, const pqb_point *point) {
    pqb_fe *product = &out->numerators.product;
    pqb_fe_add(&out->numerators.sum, &point->y, &point->x);
    pqb_fe_sub(&out->numerators.difference, &point->y, &point->x);
    pqb_fe_mul(product, &point->e, &point->h);
    pqb_fe_mul(product, product, &curve_d);
    pqb_fe_add(product, product, product);
    pqb_fe_add(&out->denominator, &point->z, &point->z);
}

void pqb_point_negate(pqb_point *point) {
    pqb_fe_negate(&point->x, &point->x);
    pqb_fe_negate(&point->e, &point->e);
}

/* The last step of adding and of doubling. Here and below, the letters are the RFC's. */
static void finish(pqb_point *point, const pqb_fe *f, const pqb_fe *g) {
    pqb_fe_mul(&point->x, &point->e, f);
    pqb_fe_mul(&point->y, &point->h, g);
    pqb_fe_mul(&point->z, f, g);
}

void pqb_point_double(pqb_point *point) {
    pqb_fe f;
    pqb_fe g;
    pqb_fe_add(&point->e, &point->x, &point->y);
    pqb_fe_square(&point->e, &point->e);
    pqb_fe_square(&f, &point->x); /* A */
    pqb_fe_square(&g, &point->y); /* B */
    pqb_fe_add(&point->h, &f, &g);
    pqb_fe_sub(&point->e, &point->h, &point->e);
    pqb_fe_sub(&g, &f, &g);
    pqb_fe_square(&f, &point->z);
    pqb_fe_add(&f, &f, &f); /* C */
    pqb_fe_add(&f, &f, &g);
    finish(point, &f, &g);
}

void pqb_point_add_affine(pqb_point *point, const pqb_affine_addend *addend, bool subtract) {
    /* The addend's halves make D = Z. Negating it exchanges its sum and difference, and F and G. */
    pqb_fe a;
    pqb_fe b;
    pqb_fe c;
    pqb_fe_sub(&a, &point->y, &point->x);
    pqb_fe_mul(&a, &a, subtract ? &addend->sum : &addend->difference);
    pqb_fe_add(&b, &point->y, &point->x);
    pqb_fe_mul(&b, &b, subtract ? &addend->difference : &addend->sum);
    pqb_fe_mul(&c, &point->e, &point->h);
    pqb_fe_mul(&c, &c, &addend->product);
    pqb_fe_sub(&point->e, &b, &a);
    pqb_fe_add(&point->h, &b, &a);
    pqb_fe_sub(subtract ? &b : &a, &point->z, &c);
    pqb_fe_add(subtract ? &a : &b, &point->z, &c);
    finish(point, &a, &b);
}

void pqb_point_add(pqb_point *point, const pqb_addend *addend, bool subtract) {
    /* Z enters the sum only as D, so this scales A, B, C and D alike. */
    pqb_fe_mul(&point->z, &point->z, &addend->denominator);
    pqb_point_add_affine(point, &addend->numerators, subtract);
}
