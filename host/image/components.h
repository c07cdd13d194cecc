/* The components of an image, as the host lists them and lays them out. */
#ifndef PQB_HOST_IMAGE_COMPONENTS_H
#define PQB_HOST_IMAGE_COMPONENTS_H

#include "host/image/container.h"
#include "lib/format/components.h"

typedef struct {
    char name[PQB_COMPONENT_NAME_SIZE];
    span bytes;
} component;

/* Start with {0}. The bytes are someone else's. */
typedef struct {
    component items[PQB_MAX_COMPONENTS];
    size_t count;
} component_list;

/* Lists an image's components. False, with no failure recorded, if its list is malformed. */
bool components_of(const container *parts, component_list *list);

/* NULL if there is none. Names that differ only in letter case would be confused, so they match. */
const component *components_find(const component_list *list, const char *name);

/* Adds one, or replaces the one of that name. The wake program goes first. */
bool components_put(component_list *list, const char *name, span bytes);

/* Appends them to a payload that follows a header of this size, and their list to `tlvs`. */
void components_append(const component_list *list, uint32_t header_size, buffer *payload,
                       buffer *tlvs);

#endif
