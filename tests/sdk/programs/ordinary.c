/* An application that uses what an ordinary C program may, and prints what it finds. */
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define IN(name) __attribute__((section(name), used))

extern int __start_settings[], __stop_settings[];
extern const int __start_table[], __stop_table[];
extern const char __build_id_start[], __build_id_end[];

IN("settings") static int first_setting = 30;
IN("settings") static int second_setting = 4;
IN("table") static const int entry = 5;
IN(".wide") _Alignas(256) static volatile int wide = 6;
IN(".zeros,\"aw\",@nobits #") static volatile int zeros[3];
static volatile int plain = 7;
static volatile int unset;
static _Thread_local volatile int own = 8;
static _Thread_local _Alignas(64) volatile int own_zero;

IN(".elsewhere") __attribute__((noinline)) static int twice(int number) {
    return 2 * number;
}

static int sum(const int *first, const int *end) {
    int total = 0;
    for (; first != end; first++) {
        total += *first;
    }
    return total;
}

__attribute__((constructor)) static void later(void) {
    puts("later");
}

__attribute__((constructor(101))) static void earlier(void) {
    puts("earlier");
}

__attribute__((destructor)) static void last(void) {
    puts("last");
}

static void leaving(void) {
    (void)fputs("leaving\n", stderr);
}

static void use_the_heap(void) {
    enum {
        BLOCK = 1024
    };
    int blocks = 0;
    void *newest = NULL;
    for (void **block = malloc(BLOCK); block != NULL; block = malloc(BLOCK)) {
        memset(block, 0x77, BLOCK);
        *block = newest;
        newest = block;
        blocks++;
    }
    printf("heap %d %d\n", blocks > 100, errno == ENOMEM);
    while (newest != NULL) {
        void *before = *(void **)newest;
        free(newest);
        newest = before;
    }
}

int main(int count, char **arguments) {
    (void)atexit(leaving);
    printf("main %d %d %d\n", count, arguments[0] == NULL, getchar() == EOF);
    printf("errno %d", errno);
    (void)strtol("99999999999999999999999", NULL, 10);
    printf(" %d\n", errno == ERANGE);
    use_the_heap();
    __start_settings[0]++;
    printf("sections %d %d %d %d %d\n", sum(__start_settings, __stop_settings),
           sum(__start_table, __stop_table), wide, zeros[2], twice(plain));
    printf("thread %d %d", own, own_zero);
    own_zero = -1;
    printf(" %d %.2f\nid ", unset, 1.25 * plain);
    for (const char *at = __build_id_start + 16; at < __build_id_end; at++) {
        printf("%02x", (uint8_t)*at);
    }
    putchar('\n');
#ifdef LEAVE
    LEAVE;
#endif
}
