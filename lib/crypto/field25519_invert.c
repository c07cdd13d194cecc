/* Inversion modulo p = 2^255 - 19 by division steps: Bernstein and Yang, "Fast constant-time gcd
 * computation and modular inversion" (2019), sections 8 and 11, stopping as soon as g is 0.
 *
 * From f = p and g = a, the steps lead to f = +-1 and g = 0. Meanwhile d a = f and e a = g modulo
 * p, so the inverse is +-d. Right shifts of negative numbers are arithmetic, as in gcc and clang.
 */
#include "lib/crypto/field25519.h"

#include "lib/crypto/bytes.h"

enum {
    BITS = 30, /* in a digit, and steps in a round */
    MASK = (1 << BITS) - 1,
    DIGITS = 9,
    TOP = DIGITS - 1,
    TOP_BITS = 255 - TOP * BITS,
    ROUNDS = 25,                /* 738 steps suffice for 255 bits, by theorem 11.2 */
    INVERSE_OF_19 = 0x286BCA1B, /* modulo 2^30 */
};

/* The sum of digit[i] * 2^(30 i). The top digit has the sign; the others are from 0 to MASK. */
typedef struct {
    int32_t digit[DIGITS];
} integer;

/* The combination u f + v g. After a round, |u| + |v| is at most 2^30. */
typedef struct {
    int32_t u;
    int32_t v;
} row;

/* Takes 30 steps on the low digits. The rows give 2^30 times the new f and g from the old. */
static int32_t take_steps(row rows[2], int32_t delta, uint32_t f, uint32_t g) {
    int32_t fu = 1;
    int32_t fv = 0;
    int32_t gu = 0;
    int32_t gv = 1;
    for (unsigned step = 0; step < BITS; step++) {
        if ((g & 1) != 0 && delta > 0) { /* (f, g) becomes (g, g - f) */
            delta = -delta;
            g -= f;
            gu -= fu;
            gv -= fv;
            f += g;
            fu += gu;
            fv += gv;
        } else if ((g & 1) != 0) {
            g += f;
            gu += fu;
            gv += fv;
        }
        delta++;
        g >>= 1;
        fu *= 2;
        fv *= 2;
    }
    rows[0] = (row){fu, fv};
    rows[1] = (row){gu, gv};
    return delta;
}

/* out = (u x + v y + m p) / 2^30, with the m from 0 to MASK that makes the division exact; for f
 * and g that is 0. So |out| < max(|x|, |y|) + p, and every sum is below 2^61 in magnitude. */
static void combine(integer *out, const row *by, const integer *pair) {
    const int32_t *x = pair[0].digit;
    const int32_t *y = pair[1].digit;
    int64_t sum = (int64_t)by->u * x[0] + (int64_t)by->v * y[0];
    const int32_t m = (int32_t)((uint32_t)sum * INVERSE_OF_19 & MASK);
    sum -= (int64_t)m * 19;
    for (unsigned i = 1; i < DIGITS; i++) {
        sum = (sum >> BITS) + (int64_t)by->u * x[i] + (int64_t)by->v * y[i];
        out->digit[i - 1] = (int32_t)(sum & MASK);
    }
    sum += (int64_t)m << TOP_BITS;
    out->digit[TOP - 1] = (int32_t)(sum & MASK);
    out->digit[TOP] = (int32_t)(sum >> BITS);
}

/* Digit i starts 2 i bits below limb i. */
static void from_field(integer *out, const pqb_fe *a) {
    uint32_t below = 0;
    for (unsigned i = 0; i < PQB_FE_LIMBS; i++) {
        out->digit[i] = (int32_t)((a->limb[i] << 2 * i | below) & MASK);
        below = a->limb[i] >> (BITS - 2 * i);
    }
    out->digit[TOP] = (int32_t)below;
}

/* For |x| < 2^260. */
static void to_field(pqb_fe *out, const integer *x) {
    for (unsigned i = 0; i < PQB_FE_LIMBS; i++) {
        out->limb[i] = (uint32_t)x->digit[i] >> 2 * i | (uint32_t)x->digit[i + 1] << (BITS - 2 * i);
    }
    const int32_t excess = 38 * (x->digit[TOP] >> (TOP_BITS + 1)); /* 2^256 = 38 */
    pqb_fe small;
    pqb_fe_set(&small, (uint32_t)(excess < 0 ? -excess : excess));
    (excess < 0 ? pqb_fe_sub : pqb_fe_add)(out, out, &small);
}

typedef struct {
    integer fg[2];
    integer de[2];
} state;

void pqb_fe_invert_vartime(pqb_fe *out, const pqb_fe *a) {
    static const integer p = {
        {MASK - 18, MASK, MASK, MASK, MASK, MASK, MASK, MASK, (1 << TOP_BITS) - 1}};
    state states[2];
    state *now = &states[0];
    pqb_fill(now, 0, sizeof *now);
    pqb_copy(&now->fg[0], &p, sizeof p);
    pqb_fe_reduce(out, a);
    from_field(&now->fg[1], out);
    now->de[1].digit[0] = 1;

    int32_t delta = 1;
    for (unsigned round = 1; round <= ROUNDS && !pqb_all(&now->fg[1], 0, sizeof p); round++) {
        state *next = &states[round & 1];
        row rows[2];
        delta =
            take_steps(rows, delta, (uint32_t)now->fg[0].digit[0], (uint32_t)now->fg[1].digit[0]);
        for (unsigned i = 0; i < 2; i++) {
            combine(&next->fg[i], &rows[i], now->fg);
            combine(&next->de[i], &rows[i], now->de);
        }
        now = next;
    }
    to_field(out, &now->de[0]); /* |d| < (ROUNDS + 1) p */
    if (now->fg[0].digit[TOP] < 0) {
        pqb_fe_negate(out, out);
    }
}
