/* Comes before ESP-IDF's reset_reason.c, which keeps its hint in one of the wake stub's locked
 * registers. A word of RTC RAM outlasts the same resets. */
#include <stdint.h>

#include "rom/rtc.h"

extern uint32_t pqb_idf_reset_hint;

#undef RTC_RESET_CAUSE_REG
#define RTC_RESET_CAUSE_REG ((uintptr_t)&pqb_idf_reset_hint)
