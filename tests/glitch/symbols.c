#include "tests/glitch/symbols.h"

#include <err.h>
#include <gelf.h>
#include <string.h>

#include "host/base/error.h"
#include "host/base/file.h"

enum {
    ELF_LIMIT = 1 << 26
};

typedef struct {
    const char *name;
    uint32_t address;
} symbol;

/* The names point into these two, which therefore stay. */
static buffer file;
static Elf *elf;
static buffer symbols;
static bool function_starts[CODE_PLACES];

static void add_symbols(Elf_Data *table, size_t strings) {
    GElf_Sym entry;
    for (int i = 0; gelf_getsym(table, i, &entry) != NULL; i++) {
        const symbol found = {elf_strptr(elf, strings, entry.st_name), (uint32_t)entry.st_value};
        if (found.name != NULL && strchr("$.", found.name[0]) == NULL) {
            buffer_append(&symbols, &found, sizeof found);
            function_starts[code_place(found.address)] |= GELF_ST_TYPE(entry.st_info) == STT_FUNC;
        }
    }
}

bool symbols_load(const char *path) {
    if (elf_version(EV_CURRENT) == EV_NONE || !file_read(path, ELF_LIMIT, &file)) {
        return FAIL(ERROR_INPUT, "%s: libelf cannot start", path);
    }
    elf = elf_memory((char *)file.data, file.size);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section)) != NULL;) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) != NULL && header.sh_type == SHT_SYMTAB) {
            add_symbols(elf_getdata(section, NULL), header.sh_link);
        }
    }
    return symbols.size > 0 || FAIL(ERROR_INPUT, "%s: not an ELF file with symbols", path);
}

uint32_t optional_symbol_address(const char *name) {
    const symbol *all = (const symbol *)symbols.data;
    for (size_t i = 0; i < symbols.size / sizeof *all; i++) {
        if (strcmp(all[i].name, name) == 0) {
            return all[i].address;
        }
    }
    return 0;
}

uint32_t symbol_address(const char *name) {
    const uint32_t address = optional_symbol_address(name);
    if (address == 0) {
        errx(2, "the bootloader has no symbol %s", name);
    }
    return address;
}

bool starts_function(uint32_t address) {
    return function_starts[code_place(address)];
}

const char *symbol_before(uint32_t address) {
    const symbol *all = (const symbol *)symbols.data;
    symbol best = {"?", 0};
    for (size_t i = 0; i < symbols.size / sizeof *all; i++) {
        if (all[i].address <= address && all[i].address >= best.address) {
            best = all[i];
        }
    }
    return best.name;
}
