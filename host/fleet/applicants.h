/* Devices that are to be enrolled, from their public files. A long list is kept in a temporary
 * file, which takes 1.7 kB for each, and in memory takes 24 bytes. */
#ifndef PQB_HOST_FLEET_APPLICANTS_H
#define PQB_HOST_FLEET_APPLICANTS_H

#include <stdio.h>

#include "host/fleet/fleet.h"

typedef struct {
    device_identity identity;
    software factory; /* zeros if the identity came without its folder's record */
    factory_details first;
} applicant;

/* Start with {0}. */
typedef struct {
    size_t count;
    applicant last; /* that was added */
    buffer order;
    buffer boards; /* each different one */
    buffer recent; /* those that are not yet in the file */
    FILE *file;
    size_t filed;
} applicant_list;

bool applicants_add(applicant_list *self, const applicant *next);
/* Adds those of an identity file, a device's folder, or a folder of either. */
bool applicants_read(const char *path, applicant_list *list);
/* Adds an array of {"identity", "known"}, the contents of those files. `bundles` is NULL, or an
 * array of strings: the files of their bundles/ folders, in hexadecimal. */
bool applicants_from_json(const json_t *devices, const json_t *bundles, applicant_list *list);

/* Puts them in the order of their ids. */
void applicants_sort(applicant_list *self);
bool applicants_get(const applicant_list *self, size_t index, applicant *out);

void applicants_free(applicant_list *self);
#define AUTO_APPLICANTS __attribute__((cleanup(applicants_free))) applicant_list

#endif
