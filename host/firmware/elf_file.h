/* Linked ELF executables. */
#ifndef PQB_HOST_ELF_FILE_H
#define PQB_HOST_ELF_FILE_H

#include "host/firmware/segments.h"

bool elf_file_recognise(const buffer *file);

/* 32 or 64: the width of the registers of the core that a parsed file is for. */
unsigned elf_file_width(const buffer *file);

/* Adds what the file loads, at its load (physical) addresses. */
bool elf_file_parse(const buffer *file, segment_list *list);

#endif
