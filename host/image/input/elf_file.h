/* Linked ELF executables. */
#ifndef PQB_HOST_IMAGE_INPUT_ELF_FILE_H
#define PQB_HOST_IMAGE_INPUT_ELF_FILE_H

#include "host/image/input/segments.h"

bool elf_file_recognise(const buffer *file);

/* Adds what the file loads, at its load (physical) addresses, and what it says of its program. */
bool elf_file_parse(const buffer *file, segment_list *list);

#endif
