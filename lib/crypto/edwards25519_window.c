#include "lib/crypto/edwards25519_window.h"

#include "lib/crypto/bytes.h"

static void recode(int8_t digits[PQB_WINDOW_DIGITS], const pqb_scalar *scalar) {
    pqb_fill(digits, 0, PQB_WINDOW_DIGITS);
    uint32_t carry = 0;
    for (unsigned at = 0; at < PQB_WINDOW_DIGITS;) {
        if (pqb_scalar_bit(scalar, at) == carry) {
            at++;
            continue;
        }
        uint32_t window = carry;
        for (unsigned i = 0; i < PQB_WINDOW_WIDTH && at + i < PQB_SCALAR_BITS; i++) {
            window += pqb_scalar_bit(scalar, at + i) << i;
        }
        /* The window is odd. It carries only if its top bit is one of the scalar's, so the last
         * carry lands on digit 253 at most. */
        carry = window >> (PQB_WINDOW_WIDTH - 1);
        digits[at] = (int8_t)((int32_t)window - (int32_t)(carry << PQB_WINDOW_WIDTH));
        at += PQB_WINDOW_WIDTH;
    }
}

void pqb_window_set_term(pqb_window_term *term, pqb_point *point, const pqb_scalar *scalar) {
    recode(term->digits, scalar);
    pqb_addend twice;
    pqb_point_to_addend(&term->multiples[0], point);
    pqb_point_double(point);
    pqb_point_to_addend(&twice, point);
    for (unsigned i = 1; i < PQB_WINDOW_MULTIPLES; i++) {
        pqb_point_add(point, i == 1 ? &term->multiples[0] : &twice, false);
        pqb_point_to_addend(&term->multiples[i], point);
    }
}

void pqb_window_multiply(pqb_point *out, const pqb_window_term terms[2]) {
    pqb_point_identity(out);
    for (unsigned at = PQB_WINDOW_DIGITS; at-- > 0;) {
        for (const pqb_window_term *term = terms; term < terms + 2; term++) {
            const int8_t digit = term->digits[at];
            if (digit != 0) {
                pqb_point_add(out, &term->multiples[(digit < 0 ? -digit : digit) / 2], digit < 0);
            }
        }
        if (at > 0) {
            pqb_point_double(out);
        }
    }
}
