/* In place of lib/store/tables.c: no key is ever prepared, so every check is streamed. */
#include "lib/store/tables.h"

pqb_err pqb_tables_ensure(pqb_boot *boot) {
    boot->state.tables = 0;
    return PQB_OK;
}

pqb_err pqb_tables_get(const pqb_boot *boot, pqb_table table, pqb_source *out) {
    (void)boot, (void)table, (void)out;
    return PQB_ERR_BUNDLE_TABLES;
}

/* The linker sends here the checks with a prepared key and its size, which no boot then reaches. */
pqb_verdict pqb_tables_absent(void);
pqb_verdict pqb_tables_absent(void) {
    return PQB_INVALID;
}
