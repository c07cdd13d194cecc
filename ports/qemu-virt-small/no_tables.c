/* In place of core/tables.c: no key is ever prepared, so every check is streamed. */
#include "core/tables.h"

pqb_err pqb_tables_ensure(pqb_boot *boot) {
    boot->state.tables = 0;
    return PQB_OK;
}

pqb_source pqb_tables_get(const pqb_boot *boot, pqb_table table) {
    (void)table;
    return pqb_storage_source(&boot->storage, 0, 0);
}

/* The linker sends here the checks with a prepared key, which no boot then reaches. */
pqb_verdict pqb_tables_absent(void);
pqb_verdict pqb_tables_absent(void) {
    return PQB_INVALID;
}
