/* The options of `release` that set a release's terms. */
#ifndef PQB_HOST_CLI_RELEASE_OPTIONS_H
#define PQB_HOST_CLI_RELEASE_OPTIONS_H

#include "host/cli/cli.h"
#include "host/fleet/terms.h"

/* Start with {0}. The terms point into the rest. */
typedef struct {
    release_terms terms;
    char *tags;
    buffer devices;
} typed_terms;

/* All but the devices, which need the fleet. */
bool terms_from_options(const cli_args *args, typed_terms *self);
bool terms_add_devices(const cli_args *args, fleet *in, typed_terms *self);

void typed_terms_free(typed_terms *self);
#define AUTO_TERMS __attribute__((cleanup(typed_terms_free))) typed_terms

#endif
