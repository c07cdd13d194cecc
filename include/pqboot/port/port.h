/* A port's side of the bootloader. docs/guides/porting.md is the guide, and operations.h the place
 * to start. */
#ifndef PQBOOT_PORT_PORT_H
#define PQBOOT_PORT_PORT_H

#include "pqboot/port/description.h"
#include "pqboot/port/operations.h"

#endif
