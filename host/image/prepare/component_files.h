/* The files that become an image's components. */
#ifndef PQB_HOST_IMAGE_PREPARE_COMPONENT_FILES_H
#define PQB_HOST_IMAGE_PREPARE_COMPONENT_FILES_H

#include "host/image/prepare/draft.h"
#include "host/image/prepare/slot.h"

/* Gives the draft a component, in place of any that its input had by that name. A file is taken
 * byte for byte, but for the wake program, which may be an ELF or HEX file and must be able to run.
 */
bool component_file_add(draft *image, const char *name, const char *path, const target_slot *slot);

#endif
