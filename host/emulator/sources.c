#include "host/emulator/sources.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/base/error.h"
#include "host/base/file.h"
#include "host/emulator/device.h"
#include "host/image/input/elf_file.h"
#include "host/provision/folder.h"

enum {
    LARGEST_FILE = 256 << 20
};

typedef struct {
    segment_list loaded;
    Dwfl *session;
    Dwfl_Module *module;
} source_map;

/* libdwfl's own searches would also ask a debuginfod server. */
static int no_other_file(Dwfl_Module *module, void **user, const char *name, Dwarf_Addr base,
                         const char *file, const char *link, GElf_Word crc, char **found) {
    (void)module, (void)user, (void)name, (void)base, (void)file, (void)link, (void)crc,
        (void)found;
    return -1;
}

bool sources_add(source_maps *self, const char *path) {
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = no_other_file};
    source_map *map = (source_map *)buffer_extend(&self->files, 0, sizeof *map);
    AUTO_BUFFER file = {0};
    map->loaded.path = path;
    if (!file_read(path, LARGEST_FILE, &file)) {
        return false;
    }
    if (!elf_file_recognise(&file)) {
        return FAIL(ERROR_INPUT, "%s: not an ELF file", path);
    }
    if (!elf_file_parse(&file, &map->loaded)) {
        return false;
    }
    map->session = dwfl_begin(&callbacks);
    map->module = dwfl_report_elf(map->session, path, path, -1, 0, false);
    return (map->module != NULL && dwfl_report_end(map->session, NULL, NULL) == 0) ||
           FAIL(ERROR_INPUT, "%s: %s", path, dwfl_errmsg(-1));
}

/* What it loads outside the slot was left out when it was signed. */
static bool is_in_slot(const segment_list *loaded, uint64_t address, const uint8_t *slot,
                       uint32_t size) {
    const segment *pieces = (const segment *)loaded->items.data;
    bool any = false;
    for (size_t i = 0; i < loaded->items.size / sizeof *pieces; i++) {
        const uint64_t offset = pieces[i].address - address;
        if (offset >= size) {
            continue;
        }
        if (pieces[i].size > size - offset ||
            memcmp(slot + offset, loaded->bytes.data + pieces[i].offset, pieces[i].size) != 0) {
            return false;
        }
        any = true;
    }
    return any;
}

/* Not by .debug_aranges, where a function that the linker left out reads as the list's end. */
static Dwarf_Die *unit_at(Dwfl_Module *module, Dwarf_Addr address) {
    Dwarf_Addr bias = 0; /* always 0 for firmware */
    Dwarf_Die *unit = dwfl_module_nextcu(module, NULL, &bias);
    while (unit != NULL && dwarf_haspc(unit, address) != 1) {
        unit = dwfl_module_nextcu(module, unit, &bias);
    }
    return unit;
}

/* The innermost, even if it was inlined. */
static const char *function_at(Dwarf_Die *unit, Dwarf_Addr address) {
    Dwarf_Die *scopes = NULL;
    const int count = dwarf_getscopes(unit, address, &scopes);
    const char *name = NULL;
    for (int i = 0; i < count && name == NULL; i++) {
        const int tag = dwarf_tag(&scopes[i]);
        if (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine) {
            name = dwarf_diename(&scopes[i]);
        }
    }
    free(scopes);
    return name;
}

/* Code with no debugging data has only its symbol. */
static void locate(Dwfl_Module *module, Dwarf_Addr address, code_location *location) {
    if (dwfl_module_address_section(module, &(Dwarf_Addr){address}, &(Dwarf_Addr){0}) == NULL) {
        return; /* the lines of functions that the linker left out lie at address 0 */
    }
    Dwarf_Die *unit = unit_at(module, address);
    const char *function = unit != NULL ? function_at(unit, address) : NULL;
    function = function != NULL ? function : dwfl_module_addrname(module, address);
    snprintf(location->function, sizeof location->function, "%s", function != NULL ? function : "");
    Dwarf_Line *line = unit != NULL ? dwarf_getsrc_die(unit, address) : NULL;
    const char *file = dwarf_linesrc(line, NULL, NULL);
    if (file != NULL && dwarf_lineno(line, &location->line) == 0) {
        snprintf(location->file, sizeof location->file, "%s", file);
    }
}

static const source_map *find_running(const source_maps *self, const char *path) {
    const source_map *maps = (const source_map *)self->files.data;
    AUTO_DEVICE folder = {0};
    const board *target = &folder.board;
    if (!device_folder_open(&folder, path)) {
        error_clear();
        return NULL;
    }
    const pqb_region slot = target->layout.primary;
    for (size_t i = 0; i < self->files.size / sizeof *maps; i++) {
        if (is_in_slot(&maps[i].loaded, board_image_address(target), folder.flash + slot.offset,
                       slot.size)) {
            return &maps[i];
        }
    }
    return NULL;
}

bool sources_locate(const source_maps *self, const char *folder, device_fault *fault) {
    if (self->files.size == 0 || (fault->kind != FAULT_TRAP && fault->kind != FAULT_CALL)) {
        return true;
    }
    const source_map *map = find_running(self, folder);
    if (map == NULL) {
        return false;
    }
    if (fault->kind == FAULT_TRAP) {
        locate(map->module, fault->at.address, &fault->at);
    }
    if (fault->caller.address != 0) {
        locate(map->module, fault->caller.address - 1, &fault->caller); /* inside the call */
    }
    return true;
}

void sources_free(source_maps *self) {
    source_map *maps = (source_map *)self->files.data;
    for (size_t i = 0; i < self->files.size / sizeof *maps; i++) {
        segments_free(&maps[i].loaded);
        dwfl_end(maps[i].session);
    }
    buffer_free(&self->files);
}
