/* The only writable view of the state. Only lib/store and lib/update may include this. */
#ifndef PQB_LIB_STORE_EDIT_H
#define PQB_LIB_STORE_EDIT_H

#include "lib/store/store.h"

static inline pqb_state *pqb_store_edit(pqb_store *store) {
    return (pqb_state *)pqb_store_state(store);
}

#endif
