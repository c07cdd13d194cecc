/* Images, bundles and keys, as `pqboot inspect` prints them. */
#ifndef PQB_HOST_CLI_PRINT_DESCRIPTION_H
#define PQB_HOST_CLI_PRINT_DESCRIPTION_H

#include <jansson.h>

/* Prints an object of host/image/describe.h as text or as JSON, and takes the caller's reference.
 */
void print_description(json_t *description);

#endif
