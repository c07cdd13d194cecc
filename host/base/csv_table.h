/* CSV text as rows of cells, through libcsv. */
#ifndef PQB_HOST_BASE_CSV_TABLE_H
#define PQB_HOST_BASE_CSV_TABLE_H

#include <stdbool.h>
#include <stddef.h>

enum {
    CSV_MAX_COLUMNS = 256
};

typedef struct {
    char *cells[CSV_MAX_COLUMNS]; /* trimmed */
    size_t count;                 /* up to the last cell that is not empty */
    unsigned line;                /* on which the row starts */
} csv_row;

/* Returns false, after FAIL(), to stop the reading. */
typedef bool (*csv_visitor)(void *context, const csv_row *row);

/* Visits each row that is not blank. Lines end in "\n", and those that start with "# " are
 * comments. `path` is for messages. */
bool csv_visit(const char *path, const char *text, char separator, csv_visitor visit,
               void *context);

#endif
