#include "host/fleet/listing.h"

#include <errno.h>
#include <stdlib.h>

bool page_limit(page_request request, int64_t *limit) {
    *limit = request.limit != 0 ? (int64_t)request.limit : PAGE_USUAL;
    return request.limit <= PAGE_MOST ||
           FAIL(ERROR_INPUT, "a page may have at most %d items", PAGE_MOST);
}

bool page_bounds(page_request request, int64_t *limit, int64_t *below) {
    char *end = NULL;
    errno = 0;
    *below = request.after != NULL ? strtoll(request.after, &end, 10) : INT64_MAX;
    return page_limit(request, limit) &&
           (end == NULL || (*end == '\0' && errno == 0 && *below > 0) ||
            FAIL(ERROR_INPUT, "that is not the cursor of a page"));
}

json_t *page_of(json_t *items, int64_t limit, const char *key) {
    json_t *next = json_null();
    if (json_array_size(items) > (size_t)limit) {
        json_array_remove(items, (size_t)limit);
        json_t *last = json_object_get(json_array_get(items, (size_t)limit - 1), key);
        next = json_is_string(last) ? json_incref(last)
                                    : json_sprintf("%lld", json_integer_value(last));
    }
    return json_pack("{so so}", "items", items, "next", next);
}

json_t *end_reading(fleet *self, json_t *result) {
    if (!db_end(self->db, result != NULL)) {
        json_decrefp(&result);
    }
    return result;
}
