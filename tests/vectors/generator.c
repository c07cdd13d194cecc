#include "tests/vectors/generator.h"

#include <openssl/err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/base/buffer.h"

enum {
    MAX_GENERATORS = 64
};

static struct {
    const char *name;
    void (*generate)(int parameter);
    int parameter;
} generators[MAX_GENERATORS];
static size_t generator_count;

void generator_require(bool succeeded) {
    if (!succeeded) {
        fputs("vector_generator: a step failed\n", stderr);
        ERR_print_errors_fp(stderr);
        exit(2);
    }
}

void generator_register(const char *name, void (*generate)(int parameter), int parameter) {
    generator_require(generator_count < MAX_GENERATORS);
    generators[generator_count].name = name;
    generators[generator_count].generate = generate;
    generators[generator_count++].parameter = parameter;
}

uint32_t generator_below(uint32_t limit) {
    static unsigned short seed[3] = {1, 2, 3}; /* POSIX fixes the sequence */
    return (uint32_t)(erand48(seed) * limit);
}

void generator_random(void *out, size_t size) {
    for (size_t i = 0; i < size; i++) {
        ((uint8_t *)out)[i] = (uint8_t)generator_below(256);
    }
}

void generator_field(const char *name, const void *data, size_t size) {
    AUTO_TEXT hex = size > 0 ? text_hex(data, size) : NULL;
    printf("%s =%s%s\n", name, size > 0 ? " " : "", size > 0 ? hex : "");
}

void generator_result(bool pass) {
    printf("result = %s\n\n", pass ? "pass" : "fail");
}

int main(int argc, char **argv) {
    for (size_t i = 0; argc == 2 && i < generator_count; i++) {
        if (strcmp(generators[i].name, argv[1]) == 0) {
            generators[i].generate(generators[i].parameter);
            return fflush(stdout) == 0 && !ferror(stdout) ? 0 : 2;
        }
    }
    fputs("usage: vector_generator KIND, for a kind that has a generator\n", stderr);
    return 2;
}
