/* A comb's entries are in Gray code order: in entry i, the lower teeth that count +1 are the bits
 * of i ^ (i >> 1). So each entry is one addition away from the one before. */
#include "lib/crypto/edwards25519_comb.h"

#include "lib/crypto/bytes.h"

enum {
    TOP_TOOTH = PQB_COMB_TEETH - 1,
    COMB_BITS = PQB_COMB_TEETH * PQB_COMB_SPACING,
    CORRECTIONS = PQB_COMBS * PQB_COMB_ENTRIES, /* where (2^252 - 1) P and 2^252 P are */
};

_Static_assert(1 + PQB_COMBS * COMB_BITS == PQB_SCALAR_BITS, "the combs cover a scalar");
_Static_assert(PQB_COMB_TABLE_ENTRIES % PQB_COMB_BATCH == 0, "a table is whole batches");

typedef struct {
    const pqb_sink *out;
    pqb_comb_work *work;
    unsigned count; /* of entries in the batch */
} table_writer;

/* Divides out every denominator of the batch with one inversion (Montgomery's trick). */
static void make_affine(pqb_comb_work *work) {
    pqb_fe running;
    pqb_fe_set(&running, 1);
    for (unsigned i = 0; i < PQB_COMB_BATCH; i++) {
        pqb_fe_copy(&work->products[i], &running);
        pqb_fe_mul(&running, &running, &work->batch[i].denominator);
    }
    pqb_fe_invert_vartime(&running, &running);
    for (unsigned i = PQB_COMB_BATCH; i-- > 0;) {
        pqb_affine_addend *entry = &work->batch[i].numerators;
        pqb_fe *inverse = &work->products[i];
        pqb_fe_mul(inverse, inverse, &running);
        pqb_fe_mul(&running, &running, &work->batch[i].denominator);
        pqb_fe_mul(&entry->sum, &entry->sum, inverse);
        pqb_fe_mul(&entry->difference, &entry->difference, inverse);
        pqb_fe_mul(&entry->product, &entry->product, inverse);
    }
}

static bool write_entry(table_writer *writer, const pqb_point *point) {
    pqb_addend *batch = writer->work->batch;
    pqb_point_to_addend(&batch[writer->count++], point);
    if (writer->count < PQB_COMB_BATCH) {
        return true;
    }
    writer->count = 0;
    make_affine(writer->work);
    for (unsigned i = 0; i < PQB_COMB_BATCH; i++) {
        if (!writer->out->write(writer->out->context, &batch[i].numerators,
                                sizeof(pqb_affine_addend))) {
            return false;
        }
    }
    return true;
}

static void add_point(pqb_point *sum, const pqb_point *point, bool subtract) {
    pqb_addend addend;
    pqb_point_to_addend(&addend, point);
    pqb_point_add(sum, &addend, subtract);
}

/* Writes the comb whose lowest tooth is `tooth`, and moves that on to the next comb's. */
static bool write_comb(table_writer *writer, pqb_point *tooth) {
    pqb_addend *flips = writer->work->flips;
    pqb_point entry;
    pqb_point_identity(&entry);
    for (unsigned i = 0; i < PQB_COMB_TEETH; i++) {
        add_point(&entry, tooth, i < TOP_TOOTH);
        for (unsigned doublings = 0; doublings < PQB_COMB_SPACING; doublings++) {
            pqb_point_double(tooth);
            if (doublings == 0 && i < TOP_TOOTH) {
                pqb_point_to_addend(&flips[i], tooth);
            }
        }
    }
    for (unsigned next = 1; write_entry(writer, &entry); next++) {
        if (next == PQB_COMB_ENTRIES) {
            return true;
        }
        unsigned flipped = 0;
        while ((next >> flipped & 1) == 0) {
            flipped++;
        }
        pqb_point_add(&entry, &flips[flipped], (next >> flipped & 2) != 0);
    }
    return false;
}

bool pqb_comb_write_table(const pqb_point *point, const pqb_sink *out, pqb_comb_work *work) {
    table_writer writer = {out, work, 0};
    pqb_point multiple;
    pqb_copy(&multiple, point, sizeof multiple);
    for (unsigned comb = 0; comb < PQB_COMBS; comb++) {
        if (!write_comb(&writer, &multiple)) {
            return false;
        }
    }
    add_point(&multiple, point, true);
    if (!write_entry(&writer, &multiple)) {
        return false;
    }
    add_point(&multiple, point, false);
    return write_entry(&writer, &multiple);
}

static bool add_entry(pqb_point *sum, const pqb_source *tables, uint32_t table, uint32_t index,
                      bool subtract) {
    pqb_affine_addend scratch;
    const uint32_t size = sizeof scratch;
    const pqb_affine_addend *entry =
        pqb_source_view(tables, table * PQB_COMB_TABLE_SIZE + index * size, &scratch, size);
    if (entry == NULL) {
        return false;
    }
    pqb_point_add_affine(sum, entry, subtract);
    return true;
}

/* Adds what a comb reads from the scalar at one step. */
static bool add_comb(pqb_point *sum, const pqb_source *tables, uint32_t table,
                     const pqb_scalar *scalar, unsigned comb, unsigned step) {
    uint32_t signs = 0;
    for (unsigned tooth = PQB_COMB_TEETH; tooth-- > 0;) {
        signs = signs << 1 |
                pqb_scalar_bit(scalar, 1 + comb * COMB_BITS + tooth * PQB_COMB_SPACING + step);
    }
    const bool negative = signs >> TOP_TOOTH == 0;
    uint32_t index = (negative ? ~signs : signs) % PQB_COMB_ENTRIES;
    index ^= index >> 1; /* undoes the Gray code, for up to 8 bits */
    index ^= index >> 2;
    index ^= index >> 4;
    return add_entry(sum, tables, table, comb * PQB_COMB_ENTRIES + index, negative);
}

bool pqb_comb_multiply(pqb_point *out, const pqb_source *tables, const pqb_scalar scalars[2]) {
    pqb_point_identity(out);
    for (unsigned step = PQB_COMB_SPACING; step-- > 0;) {
        for (unsigned i = 0; i < 2 * PQB_COMBS; i++) {
            const uint32_t table = i / PQB_COMBS;
            if (!add_comb(out, tables, table, &scalars[table], i % PQB_COMBS, step)) {
                return false;
            }
        }
        if (step > 0) {
            pqb_point_double(out);
        }
    }
    return add_entry(out, tables, 0, CORRECTIONS + pqb_scalar_bit(&scalars[0], 0), false) &&
           add_entry(out, tables, 1, CORRECTIONS + pqb_scalar_bit(&scalars[1], 0), false);
}
