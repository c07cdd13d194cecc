#include "host/image/input/elf_file.h"

#include <gelf.h>
#include <string.h>

#include "host/base/error.h"

typedef struct {
    Elf *elf;
    const buffer *file;
    segment_list *list;
    uint64_t entry; /* as the program sees it */
    size_t sections;
    size_t names; /* the index of the section that names the others */
} elf_reader;

bool elf_file_recognise(const buffer *file) {
    return file->size >= SELFMAG && memcmp(file->data, ELFMAG, SELFMAG) == 0;
}

static bool damaged(const elf_reader *reader) {
    return FAIL(ERROR_INPUT, "%s: the ELF file is truncated or damaged", reader->list->path);
}

/* Goes by sections, since a segment may also hold the ELF headers and the linker's padding. */
static bool add_sections(const elf_reader *reader, const GElf_Phdr *load) {
    for (size_t i = 1; i < reader->sections; i++) {
        GElf_Shdr section;
        if (gelf_getshdr(elf_getscn(reader->elf, i), &section) == NULL) {
            return damaged(reader);
        }
        const uint64_t start = section.sh_offset - load->p_offset;
        if ((section.sh_flags & SHF_ALLOC) == 0 || section.sh_type == SHT_NOBITS ||
            section.sh_offset < load->p_offset || start >= load->p_filesz) {
            continue;
        }
        const char *name = elf_strptr(reader->elf, reader->names, section.sh_name);
        if (name == NULL || section.sh_size > load->p_filesz - start) {
            return damaged(reader);
        }
        AUTO_TEXT label = text_format("section %s", name);
        if (!segments_add(reader->list, label, load->p_paddr + start,
                          reader->file->data + section.sh_offset, section.sh_size)) {
            return false;
        }
    }
    return true;
}

static void note_segment(const elf_reader *reader, const GElf_Phdr *load) {
    program_facts *program = &reader->list->program;
    if (reader->entry != 0 && reader->entry - load->p_vaddr < load->p_filesz) {
        program->entry = load->p_paddr + (reader->entry - load->p_vaddr);
    }
    const uint64_t in_place = load->p_vaddr == load->p_paddr ? load->p_filesz : 0;
    if (load->p_memsz > in_place) {
        program->uses[program->use_count++] = (memory_use){
            load->p_vaddr + in_place, load->p_memsz - in_place, load->p_filesz > in_place};
    }
}

static bool add_segment(const elf_reader *reader, int index) {
    GElf_Phdr load;
    if (gelf_getphdr(reader->elf, index, &load) == NULL) {
        return damaged(reader);
    }
    if (load.p_type != PT_LOAD) {
        return true;
    }
    note_segment(reader, &load);
    if (load.p_filesz == 0) {
        return true;
    }
    if (load.p_offset > reader->file->size || load.p_filesz > reader->file->size - load.p_offset) {
        return damaged(reader);
    }
    if (reader->sections > 0) {
        return add_sections(reader, &load);
    }
    AUTO_TEXT label = text_format("segment %d", index);
    return segments_add(reader->list, label, load.p_paddr, reader->file->data + load.p_offset,
                        load.p_filesz);
}

static bool check_machine(const elf_reader *reader, const GElf_Ehdr *header) {
    static const char *const names[] = {
        [EM_386] = "x86",         [EM_X86_64] = "x86-64", [EM_ARM] = "Arm",
        [EM_AARCH64] = "AArch64", [EM_XTENSA] = "Xtensa", [EM_RISCV] = "big-endian RISC-V"};
    const unsigned machine = header->e_machine;
    const char *name = machine < sizeof names / sizeof names[0] ? names[machine] : NULL;
    return (machine == EM_RISCV && header->e_ident[EI_DATA] == ELFDATA2LSB) ||
           FAIL(ERROR_INPUT,
                "%s: the ELF file is for %s (machine %u), but boards have little-endian RISC-V "
                "cores",
                reader->list->path, name != NULL ? name : "another processor", machine);
}

static bool add_all(elf_reader *reader) {
    GElf_Ehdr header;
    /* libelf reports no sections, rather than an error, when their table is cut off. */
    if (gelf_getehdr(reader->elf, &header) == NULL ||
        elf_getshdrnum(reader->elf, &reader->sections) != 0 ||
        elf_getshdrstrndx(reader->elf, &reader->names) != 0 ||
        (reader->sections == 0 && header.e_shoff != 0) || header.e_phnum > MAX_PROGRAM_HEADERS) {
        return damaged(reader);
    }
    if (header.e_type != ET_EXEC) {
        return FAIL(ERROR_INPUT,
                    "%s: the ELF file is an object, a library or a host's program, not linked "
                    "firmware",
                    reader->list->path);
    }
    if (!check_machine(reader, &header)) {
        return false;
    }
    reader->list->program.width = header.e_ident[EI_CLASS] == ELFCLASS64 ? 64 : 32;
    reader->list->program.entry = reader->entry = header.e_entry;
    for (int i = 0; i < header.e_phnum; i++) {
        if (!add_segment(reader, i)) {
            return false;
        }
    }
    return true;
}

bool elf_file_parse(const buffer *file, segment_list *list) {
    elf_reader reader = {.file = file, .list = list};
    if (elf_version(EV_CURRENT) != EV_NONE) {
        reader.elf = elf_memory((char *)file->data, file->size);
    }
    const bool done = reader.elf != NULL ? add_all(&reader) : damaged(&reader);
    elf_end(reader.elf);
    return done;
}
