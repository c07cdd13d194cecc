/* An application with a start-up, a linker script and a C library of its own. */
#include <stdio.h>
#include <string.h>

#include <pqboot/app.h>
#include <pqboot/app_board.h>

extern char data_start[], data_end[], data_load[], bss_end[];

static int put(char letter, FILE *stream) {
    (void)stream;
    pqb_board.console(letter == ' ' ? "_" : &letter, 1);
    return 0;
}

/* NOLINTNEXTLINE(misc-non-copyable-objects,cert-fio38-c): picolibc has programs define streams */
static FILE console = FDEV_SETUP_STREAM(put, NULL, NULL, _FDEV_SETUP_WRITE);
FILE *const stdout = &console;

__attribute__((used)) static void begin(void) {
    memcpy(data_start, data_load, (size_t)(data_end - data_start));
    memset(data_end, 0, (size_t)(bss_end - data_end));
    __asm__ volatile("fence.i" : : : "memory");
    printf("alone %d\n", pqb_app_confirm() == PQB_OK);
    pqb_app_power_off();
}

__asm__(".section .entry, \"ax\"\n"
        ".globl _start\n"
        "_start: la sp, stack_top; tail begin\n"
        ".text");
