/* Wake programs: a second, small program of the image, which a wake can run at a fraction of a
 * boot's cost. Both programs use these calls, and share pqb_app_place(). */
#ifndef PQBOOT_APP_WAKE_H
#define PQBOOT_APP_WAKE_H

#include <stdbool.h>
#include <stdint.h>

#include "pqboot/language.h"

PQB_BEGIN_DECLS

/* Sleeps as pqb_app_sleep_for does, and asks that the wake run the wake program. Whenever the
 * bootloader may not or cannot do that, it starts the application instead. */
void pqb_app_sleep_into_wake_program(uint32_t milliseconds);

/* Ends a wake program with a full boot, which starts the application at once. */
void pqb_app_ask_for_application(void);

/* Whether the wake program is running, and not the application. For code that both link. */
bool pqb_app_is_wake_program(void);

PQB_END_DECLS

#endif
