/* How the intruder makes an attempt, survives it, and says what became of it. */
#ifndef PQB_EXAMPLES_ATTEMPT_H
#define PQB_EXAMPLES_ATTEMPT_H

#include <stdbool.h>

#include "pqboot/monitor.h"

typedef void attempt_action(uintptr_t address);

/* Plain accesses, of one word. */
attempt_action attempt_load, attempt_store, attempt_jump;

/* Prints "VERB OBJECT: stopped (WHY)", or with no `why`, "VERB OBJECT: SUCCEEDED". */
void attempt_report(const char *verb, const char *object, const char *why);

/* Runs the action. The name of the exception that ended it, or NULL if it returned. */
const char *attempt_catch(attempt_action *action, uintptr_t address);

/* An attempt that an exception should stop. */
void attempt(const char *verb, const char *object, attempt_action *action, uintptr_t address);

/* An attempt that the monitor should refuse. */
void attempt_call(const char *verb, const char *object, pqb_call_result result);

#endif
