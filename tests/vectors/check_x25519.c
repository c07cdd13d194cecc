/* X25519, and the field operations that only it uses. A record that fails has a u of small order.
 */
#include <string.h>

#include "lib/crypto/bytes.h"
#include "lib/crypto/field25519.h"
#include "lib/crypto/x25519.h"
#include "tests/vectors/runner.h"

static void check_field(int unused) {
    (void)unused;
    pqb_fe in[2];
    memcpy(&in[0], vector_sized_field("a", sizeof *in), sizeof *in);
    memcpy(&in[1], vector_sized_field("b", sizeof *in), sizeof *in);
    const uint32_t factor = pqb_load_le32(vector_sized_field("factor", PQB_FE_SIZE));
    uint8_t bytes[PQB_FE_SIZE];
    for (uint32_t i = 0; i < 2; i++) {
        pqb_fe values[2] = {in[0], in[1]};
        pqb_fe_scale_add(&values[i], &values[0], factor, &values[1]);
        pqb_fe_store(bytes, &values[i]);
        vector_compare("scale and add", "scaled", bytes);

        values[0] = in[0];
        pqb_fe_select(&values[0], &in[1], i);
        vector_compare("select", i == 0 ? "a" : "b", &values[0]);
    }
    pqb_fe_invert(&in[0], &in[0]);
    pqb_fe_store(bytes, &in[0]);
    vector_compare("invert", "inverse", bytes);
}

static void check_x25519(int unused) {
    (void)unused;
    static const uint8_t base_point[PQB_X25519_SIZE] = {9};
    const uint8_t *scalar = vector_sized_field("scalar", PQB_X25519_SIZE);
    const uint8_t *u = vector_sized_field("u", PQB_X25519_SIZE);
    uint8_t *out = vector_allocate(PQB_X25519_SIZE);
    const bool accepted = pqb_x25519(out, scalar, u);
    vector_outcome("accept", accepted);
    vector_outcome("not zero", !pqb_all(out, 0, PQB_X25519_SIZE));
    if (accepted) {
        vector_compare("shared", "out", out);
    }
    if (memcmp(u, base_point, sizeof base_point) == 0) {
        out = vector_allocate(PQB_X25519_SIZE);
        pqb_x25519_public(out, scalar);
        vector_compare("public", "out", out);
    }
}

static void check_x25519_iterated(int unused) {
    (void)unused;
    uint8_t k[PQB_X25519_SIZE] = {9};
    uint8_t u[PQB_X25519_SIZE] = {9};
    for (uint32_t left = pqb_load_be32(vector_sized_field("iterations", 4)); left > 0; left--) {
        uint8_t next[PQB_X25519_SIZE];
        vector_outcome("accept", pqb_x25519(next, k, u));
        memcpy(u, k, sizeof u);
        memcpy(k, next, sizeof k);
    }
    vector_compare("iterated", "out", k);
}

VECTOR_KIND(field, "field25519-ladder", check_field, 0)
VECTOR_KIND(x25519, "x25519", check_x25519, 0)
VECTOR_KIND(x25519_iterated, "x25519-iterated", check_x25519_iterated, 0)
