/* picolibc's standard streams: the board's console, unbuffered, and no input.
 * These are weak, so that an application's own take their place. */
#include <stdio.h>

#include "pqboot/app_board.h"

static int put(char letter, FILE *stream) {
    (void)stream;
    pqb_board.console(&letter, 1);
    return (unsigned char)letter;
}

static int get(FILE *stream) {
    (void)stream;
    return _FDEV_EOF;
}

/* NOLINTNEXTLINE(misc-non-copyable-objects,cert-fio38-c): picolibc has programs define streams */
static FILE console = FDEV_SETUP_STREAM(put, get, NULL, _FDEV_SETUP_RW);

__attribute__((weak)) FILE *const stdin = &console;
__attribute__((weak)) FILE *const stdout = &console;
__attribute__((weak)) FILE *const stderr = &console;
