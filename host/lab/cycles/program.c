#include "host/lab/cycles/program.h"

#include <gelf.h>
#include <string.h>

#include "host/base/error.h"
#include "host/base/file.h"

enum {
    MAX_FILE_SIZE = 64 << 20
};

bool program_open(program *self, const char *path) {
    self->path = path;
    if (!file_read(path, MAX_FILE_SIZE, &self->file)) {
        return false;
    }
    (void)elf_version(EV_CURRENT);
    self->elf = elf_memory((char *)self->file.data, self->file.size);
    return gelf_getclass(self->elf) == ELFCLASS32 ||
           FAIL(ERROR_INPUT, "%s: not a 32-bit ELF file", path);
}

void program_close(program *self) {
    (void)elf_end(self->elf);
    buffer_free(&self->file);
}

bool program_segments(const program *self, buffer *ranges) {
    GElf_Phdr header;
    for (int i = 0; gelf_getphdr(self->elf, i, &header) != NULL; i++) {
        if (header.p_type != PT_LOAD || header.p_filesz == 0) {
            continue;
        }
        if (header.p_offset + header.p_filesz > self->file.size) {
            return FAIL(ERROR_INPUT, "%s: it is cut short", self->path);
        }
        const trace_range range = {(uint32_t)header.p_vaddr, (uint32_t)header.p_filesz,
                                   self->file.data + header.p_offset};
        buffer_append(ranges, &range, sizeof range);
    }
    return true;
}

bool program_symbol(const program *self, const char *name, trace_range *symbol) {
    for (Elf_Scn *section = elf_nextscn(self->elf, NULL); section != NULL;
         section = elf_nextscn(self->elf, section)) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) == NULL || header.sh_type != SHT_SYMTAB) {
            continue;
        }
        GElf_Sym entry;
        for (int i = 0; gelf_getsym(elf_getdata(section, NULL), i, &entry) != NULL; i++) {
            const char *found = elf_strptr(self->elf, header.sh_link, entry.st_name);
            if (found != NULL && strcmp(found, name) == 0) {
                *symbol = (trace_range){(uint32_t)entry.st_value, (uint32_t)entry.st_size, NULL};
                return true;
            }
        }
    }
    return FAIL(ERROR_INPUT, "%s: it has no symbol '%s'", self->path, name);
}
