/* Printing, for examples that have no C library. */
#ifndef PQB_EXAMPLES_CONSOLE_H
#define PQB_EXAMPLES_CONSOLE_H

#include <stdint.h>

void print(const char *text);
void print_number(uint32_t number);

/* Prints a line such as "hello 1.2.3+0, on trial". */
void print_greeting(const char *name);

#endif
