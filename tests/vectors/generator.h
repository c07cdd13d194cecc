/* Differential tests: `vector_generator KIND` prints records whose answers come from OpenSSL, for
 * the runner's check of the same kind. The inputs are seeded, so every run prints the same. */
#ifndef PQB_TESTS_VECTORS_GENERATOR_H
#define PQB_TESTS_VECTORS_GENERATOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Declares that generate(parameter) prints all the records of this kind. */
#define VECTOR_GENERATOR(identifier, name, generate, parameter)                                    \
    __attribute__((constructor)) static void register_##identifier(void) {                         \
        generator_register(name, generate, parameter);                                             \
    }
void generator_register(const char *name, void (*generate)(int parameter), int parameter);

void generator_random(void *out, size_t size);
/* A number from 0 to limit - 1. */
uint32_t generator_below(uint32_t limit);

void generator_field(const char *name, const void *data, size_t size);
/* Ends the record. */
void generator_result(bool pass);

/* Ends the run, with OpenSSL's errors, unless a call to it succeeded. */
void generator_require(bool succeeded);

#endif
