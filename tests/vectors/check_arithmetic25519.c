/* The field, the scalars and the curve of Ed25519. Both cores are little-endian, so limbs are
 * compared and copied as bytes. */
#include "lib/crypto/edwards25519_comb.h"
#include "lib/crypto/edwards25519_window.h"
#include "tests/ed25519/memory_sink.h"
#include "tests/vectors/runner.h"

/* All 256 bits, unlike pqb_fe_load. */
static pqb_fe element(const char *name) {
    pqb_fe value;
    memcpy(&value, vector_sized_field(name, sizeof value), sizeof value);
    return value;
}

static void compare_element(const char *name, const pqb_fe *value) {
    uint8_t bytes[PQB_FE_SIZE];
    pqb_fe_store(bytes, value);
    vector_compare(name, name, bytes);
}

/* Into a third element, and over each input. */
static void check_binary(const char *name,
                         void (*operation)(pqb_fe *, const pqb_fe *, const pqb_fe *)) {
    for (size_t out = 0; out < 3; out++) {
        pqb_fe values[3] = {element("a"), element("b")};
        operation(&values[out], &values[0], &values[1]);
        compare_element(name, &values[out]);
    }
}

static void check_unary(const char *name, void (*operation)(pqb_fe *, const pqb_fe *)) {
    for (size_t out = 0; out < 2; out++) {
        pqb_fe values[2] = {element("a")};
        operation(&values[out], &values[0]);
        compare_element(name, &values[out]);
    }
}

static void check_field(int unused) {
    (void)unused;
    check_binary("sum", pqb_fe_add);
    check_binary("difference", pqb_fe_sub);
    check_binary("product", pqb_fe_mul);
    check_unary("reduced", pqb_fe_reduce);
    check_unary("square", pqb_fe_square);
    check_unary("inverse", pqb_fe_invert_vartime);
    pqb_fe a = element("a");
    const pqb_fe b = element("b");
    const pqb_fe difference = element("difference");
    const bool is_equal = memcmp(&difference, &(pqb_fe){{0}}, sizeof difference) == 0;
    vector_outcome("equal", pqb_fe_equal(&a, &b) == is_equal);
    vector_outcome("odd", pqb_fe_is_odd(&a) == (element("reduced").limb[0] % 2 == 1));
    pqb_fe_pow_p58(&a, &a);
    compare_element("power", &a);
}

static void check_scalar(int unused) {
    (void)unused;
    const uint8_t *wide = vector_sized_field("wide", 2 * PQB_SCALAR_SIZE);
    pqb_scalar scalar;
    const uint8_t is_canonical = pqb_scalar_load_vartime(&scalar, wide);
    vector_compare("load", "is_canonical", &is_canonical);
    pqb_scalar_reduce_vartime(&scalar, wide);
    vector_compare("reduce", "reduced", &scalar);
}

static void compare_point(const char *way, const char *name, const pqb_point *point) {
    uint8_t bytes[PQB_POINT_SIZE];
    vector_outcome(way, pqb_point_encode(bytes, point));
    vector_compare(way, name, bytes);
}

static bool decode(pqb_point *out) {
    const bool decoded = pqb_point_decode(out, vector_sized_field("point", PQB_POINT_SIZE));
    vector_outcome("decode", decoded);
    return decoded;
}

static void check_encoding(int unused) {
    (void)unused;
    pqb_point point;
    if (decode(&point)) {
        compare_point("encode", "point", &point);
    }
}

/* s B + k P, by combs and by windows. */
static void check_product(int unused) {
    (void)unused;
    pqb_point points[2];
    pqb_scalar scalars[2];
    pqb_point_base(&points[0]);
    if (!decode(&points[1])) {
        return;
    }
    memory_sink sink = {vector_allocate(2 * PQB_COMB_TABLE_SIZE), 2 * PQB_COMB_TABLE_SIZE};
    const pqb_source tables = pqb_source_memory(sink.next, sink.room);
    pqb_window_term *terms = vector_allocate(2 * sizeof *terms);
    for (size_t i = 0; i < 2; i++) {
        const uint8_t *bytes = vector_sized_field(i == 0 ? "s" : "k", PQB_SCALAR_SIZE);
        vector_outcome("scalar", pqb_scalar_load_vartime(&scalars[i], bytes));
        vector_outcome("table",
                       pqb_comb_write_table(&points[i], &(pqb_sink){memory_sink_write, &sink},
                                            vector_allocate(sizeof(pqb_comb_work))));
        pqb_window_set_term(&terms[i], &points[i], &scalars[i]);
    }
    pqb_point sum;
    vector_outcome("comb", pqb_comb_multiply(&sum, &tables, scalars));
    compare_point("comb", "sum", &sum);
    pqb_window_multiply(&sum, terms);
    compare_point("window", "sum", &sum);
}

VECTOR_KIND(field25519, "field25519", check_field, 0)
VECTOR_KIND(scalar25519, "scalar25519", check_scalar, 0)
VECTOR_KIND(encoding, "edwards25519-encoding", check_encoding, 0)
VECTOR_KIND(product, "edwards25519-multiply", check_product, 0)
