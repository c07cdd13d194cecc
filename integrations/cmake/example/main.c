/* Counts its starts in a data partition, prints the count and confirms itself. */
#include <inttypes.h>
#include <stdio.h>

#include <pqboot/app.h>
#include <pqboot/app_data.h>

/* Each start marks the next erased word. 0 if there is no such partition, or it is full. */
static uint32_t count_this_start(void) {
    const pqb_partition *starts = pqb_app_data_find("starts");
    const uint32_t mark = 0;
    uint32_t word = 0;
    for (uint32_t i = 0; pqb_app_data_read(starts, 4 * i, &word, 4) == PQB_OK; i++) {
        if (word == UINT32_MAX) {
            return pqb_app_data_write(starts, 4 * i, &mark, 4) == PQB_OK ? i + 1 : 0;
        }
    }
    return 0;
}

int main(void) {
    printf("counter %d, start %" PRIu32 "\n", pqb_app_status()->version.major, count_this_start());
    return pqb_app_confirm() == PQB_OK ? 0 : 1;
}
