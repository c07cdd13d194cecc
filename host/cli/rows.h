/* Printing a list of JSON objects, a page at a time: as tables, as CSV or, with --json, as they
 * are. */
#ifndef PQB_HOST_CLI_ROWS_H
#define PQB_HOST_CLI_ROWS_H

#include "host/cli/cli.h"
#include "host/fleet/listing.h"

/* clang-format off */
#define CSV_OPTION {.name = "csv", .help = "print CSV, with every column"}
#define LIMIT_OPTION {.name = "limit", .values = "N", .help = "show only the newest N"}
/* clang-format on */

typedef struct {
    const char *headings; /* the keys that a table shows, as table_new takes them */
    bool is_csv;
    bool has_headings; /* CSV's have been printed */
} row_printer;

/* Reads CSV_OPTION. */
bool rows_begin(row_printer *self, const cli_args *args, const char *headings);
/* For CSV that may have no rows: prints the keys of this object. */
void rows_print_headings(row_printer *self, const json_t *row);
void rows_print(row_printer *self, const json_t *rows);

/* Prints a list page by page, as far as LIMIT_OPTION says, or else `if_empty`. */
bool rows_print_pages(const cli_args *args, const char *headings, const char *if_empty,
                      json_t *(*read_page)(void *context, page_request page), void *context);

#endif
