/* What the factory writes to a device's flash. */
#ifndef PQB_LIB_STORE_FACTORY_H
#define PQB_LIB_STORE_FACTORY_H

#include "lib/crypto/source.h"
#include "pqboot/port/port.h"
#include "pqboot/reason.h"

/* Writes the bundle, the image and the first journal record to an erased flash. It checks the
 * bundle, but not the image: the device's first boot admits that. The factory's image counts as
 * confirmed, so the security counter starts at the higher of the image's and the bundle's. */
pqb_err pqb_factory_write(const pqb_port *port, const pqb_source *bundle, const pqb_source *image);

#endif
