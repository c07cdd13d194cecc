#include "lib/crypto/x25519.h"

#include "lib/crypto/bytes.h"
#include "lib/crypto/field25519.h"

enum {
    A24 = 121665,
    BASE_U = 9,
    TOP_BIT = 254,     /* clamping sets it, */
    COFACTOR_BITS = 3, /* and clears this many at the bottom */
};

/* A point whose u is x / z, and what the standard calls A and B, or C and D. */
typedef struct {
    pqb_fe x, z;
    pqb_fe sum, difference;
} point;

static const pqb_fe zero = {{0}};

static void set_point(point *p, const pqb_fe *u) {
    pqb_fe_copy(&p->x, u);
    pqb_fe_set(&p->z, 1);
}

static void prepare(point *p) {
    pqb_fe_add(&p->sum, &p->x, &p->z);
    pqb_fe_sub(&p->difference, &p->x, &p->z);
}

/* p = 2 p, for a prepared p. */
static void double_point(point *p) {
    pqb_fe *aa = &p->sum;
    pqb_fe *bb = &p->difference;
    pqb_fe *e = &p->z;
    pqb_fe_square(aa, &p->sum);
    pqb_fe_square(bb, &p->difference);
    pqb_fe_mul(&p->x, aa, bb);
    pqb_fe_sub(e, aa, bb);
    pqb_fe_scale_add(aa, e, A24, aa);
    pqb_fe_mul(&p->z, e, aa);
}

/* q = p + q, for prepared points that differ by the point at u. It keeps what `prepare` made. */
static void add_points(point *q, point *p, const pqb_fe *u, bool is_base) {
    pqb_fe *da = &p->x;
    pqb_fe *cb = &p->z;
    pqb_fe_mul(da, &q->difference, &p->sum);
    pqb_fe_mul(cb, &q->sum, &p->difference);
    pqb_fe_add(&q->x, da, cb);
    pqb_fe_sub(&q->z, da, cb);
    pqb_fe_square(&q->x, &q->x);
    pqb_fe_square(&q->z, &q->z);
    if (is_base) {
        pqb_fe_scale_add(&q->z, &q->z, BASE_U, &zero);
    } else {
        pqb_fe_mul(&q->z, &q->z, u);
    }
}

/* The standard's ladder. Addition is symmetric, so in place of swapping the two points it is enough
 * to select the one to double. The scalar's zero bits at the bottom need no addition. */
static void ladder(uint8_t out[PQB_X25519_SIZE], const uint8_t scalar[PQB_X25519_SIZE],
                   const pqb_fe *u, bool is_base) {
    point p;
    point q;
    set_point(&q, u);
    set_point(&p, u);
    prepare(&p);
    double_point(&p);
    uint32_t previous = 1;
    for (unsigned index = TOP_BIT; index-- > 0;) {
        uint32_t bit = 0;
        prepare(&p);
        prepare(&q);
        if (index >= COFACTOR_BITS) {
            bit = (uint32_t)scalar[index / 8] >> index % 8 & 1;
            add_points(&q, &p, u, is_base);
        }
        pqb_fe_select(&p.sum, &q.sum, bit ^ previous);
        pqb_fe_select(&p.difference, &q.difference, bit ^ previous);
        double_point(&p);
        previous = bit;
    }
    pqb_fe_invert(&p.z, &p.z);
    pqb_fe_mul(&p.x, &p.x, &p.z);
    pqb_fe_store(out, &p.x);
    pqb_wipe(&p, sizeof p);
    pqb_wipe(&q, sizeof q);
}

/* A clamped scalar is 8 times a number below the large prime orders of the curve and of its twist.
 * So the result is zero exactly if 8 times the point is, which involves no secret. */
__attribute__((noinline)) static bool has_small_order(const pqb_fe *u) {
    point p;
    set_point(&p, u);
    for (unsigned i = 0; i < COFACTOR_BITS; i++) {
        prepare(&p);
        double_point(&p);
    }
    return pqb_fe_is_zero(&p.z);
}

void pqb_x25519_public(uint8_t out[PQB_X25519_SIZE], const uint8_t scalar[PQB_X25519_SIZE]) {
    static const pqb_fe base = {{BASE_U}};
    ladder(out, scalar, &base, true);
}

bool pqb_x25519(uint8_t out[PQB_X25519_SIZE], const uint8_t scalar[PQB_X25519_SIZE],
                const uint8_t u[PQB_X25519_SIZE]) {
    pqb_fe peer;
    pqb_fe_load(&peer, u);
    ladder(out, scalar, &peer, false);
    return !has_small_order(&peer);
}
