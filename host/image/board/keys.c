/* The keys of a description, in one table that reads and writes them. */
#include "host/image/board/keys.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "lib/format/harness.h"

enum {
    MIB = 1024 * 1024,
    MOST_FLASH = 256 * MIB,
    LAST_PCI_SLOT = 31,
};

typedef enum {
    NUMBER,
    FLAG,
    CHOICE,
    WORD,
    RISK,
} value_kind;

typedef struct {
    const char *section;
    const char *name;
    size_t field; /* a uint32_t's offset in `board`, or a string's */
    value_kind kind;
    bool is_optional;
    uint32_t fallback;
    uint32_t least;
    uint32_t most; /* 0 for no limit */
    const char *const *words;
} key;

static const char *const handoffs[] = {"locked", "monitor", NULL};
static const char *const drives[] = {"pflash0", "pflash1", "mtd", NULL};
static const char *const links[] = {"none", "pci", "uart", NULL};
static const char *const speeds[] = {"quad", "dual", "slow", "rom", NULL};

#define AT(member) .field = offsetof(board, member)
#define OPTIONAL .is_optional = true

/* Their order is that of board_text, whose digest fleets store. */
static const key keys[] = {
    {"board", "name", AT(name), WORD},
    {"board", "xlen", AT(xlen), .least = 32, .most = 64},
    {"board", "handoff", AT(handoff), CHOICE, .words = handoffs},
    {"board", "revision", AT(revision), OPTIONAL},
    {"board", "header_size", AT(header_size), .least = 32, .most = UINT16_MAX},
    {"board", "load_address", AT(load_address), OPTIONAL},
    {"risks", "locked", AT(risks[PQB_HANDOFF_LOCKED]), RISK, OPTIONAL},
    {"risks", "monitor", AT(risks[PQB_HANDOFF_MONITOR]), RISK, OPTIONAL},
    {"flash", "address", AT(flash_address)},
    {"flash", "size", AT(flash_size), .least = 1, .most = MOST_FLASH},
    {"flash", "usable", AT(flash_usable), OPTIONAL, .least = 1},
    {"flash", "sector_size", AT(regions.sector_size), .least = PQB_MAX_WRITE_UNIT},
    {"flash", "erase_block", AT(erase_block), OPTIONAL, .least = 1},
    {"flash", "write_unit", AT(regions.write_unit), .least = 1, .most = PQB_MAX_WRITE_UNIT},
    {"flash", "erased", AT(regions.erased), OPTIONAL, .fallback = 0xFF, .most = 0xFF},
    {"bootloader", "address", AT(boot_address)},
    {"bootloader", "size", AT(boot_size), .least = 1, .most = 16 * MIB},
    {"layout", "primary", AT(regions.primary)},
    {"layout", "secondary", AT(regions.secondary)},
    {"layout", "slot_size", AT(regions.slot_size), .least = 1},
    {"layout", "trailer_size", AT(regions.trailer_size), .least = 1},
    {"layout", "spare_size", AT(regions.spare_size), .least = 1},
    {"layout", "bundles", AT(regions.bundles)},
    {"layout", "bundle_size", AT(regions.bundle_size), .least = 1},
    {"layout", "tables", AT(regions.tables)},
    {"layout", "tables_size", AT(regions.tables_size)},
    {"layout", "journal", AT(regions.journal)},
    {"layout", "journal_size", AT(regions.journal_size), .least = 1},
    {"fuses", "address", AT(fuses_address)},
    {"fuses", "mapped", AT(fuses_mapped), FLAG, OPTIONAL, .fallback = 1},
    {"ram", "start", AT(ram.start)},
    {"ram", "size", AT(ram.size), .least = 1, .most = 1024 * MIB},
    {"ram", "application", AT(ram.application)},
    {"ram", "shared", AT(ram.shared)},
    {"ram", "hidden", AT(ram.hidden), OPTIONAL},
    {"pmp", "entries", AT(pmp_entries), .least = 1, .most = PQB_PMP_ENTRIES},
    {"pmp", "any_entry_permits", AT(any_entry_permits), FLAG, OPTIONAL},
    {"qemu", "machine", AT(qemu.machine), WORD},
    {"qemu", "cpu", AT(qemu.cpu), WORD, OPTIONAL},
    {"qemu", "start_in_flash", AT(qemu.start_in_flash), FLAG, OPTIONAL},
    {"qemu", "flash", AT(qemu.flash), CHOICE, .words = drives},
    {"qemu", "fuses", AT(qemu.fuses), CHOICE, .words = drives},
    {"qemu", "fuses_size", AT(qemu.fuses_size), .least = HARNESS_FUSES_SIZE, .most = MOST_FLASH},
    {"qemu", "watchdog_slot", AT(qemu.watchdog_slot), OPTIONAL, .most = LAST_PCI_SLOT},
    {"qemu", "link", AT(qemu.link), CHOICE, OPTIONAL, .words = links},
    {"qemu", "link_slot", AT(qemu.link_slot), OPTIONAL, .most = LAST_PCI_SLOT},
    {"qemu", "ending", AT(qemu.ending), OPTIONAL},
    {"espressif", "chip", AT(esp.chip), WORD},
    {"espressif", "chip_id", AT(esp.chip_id), .most = UINT16_MAX},
    {"espressif", "ram", AT(esp.ram)},
    {"espressif", "ram_code", AT(esp.ram_code)},
    {"espressif", "ram_size", AT(esp.ram_size)},
    {"espressif", "kept_ram", AT(esp.kept_ram)},
    {"espressif", "kept_ram_size", AT(esp.kept_ram_size)},
    {"espressif", "data_window", AT(esp.data_window)},
    {"espressif", "window_size", AT(esp.window_size), .least = ESP_PAGE_SIZE},
    {"espressif", "stage_size", AT(esp.stage_size)},
    {"espressif", "loader", AT(esp.loader)},
    {"espressif", "loader_size", AT(esp.loader_size), .most = 0x7000},
    {"espressif", "settings", AT(esp.settings)},
    {"espressif", "input_pins", AT(esp.input_pins)},
    {"espressif", "fastest", AT(esp.fastest), CHOICE, .words = speeds},
};
#define KEYS_END (keys + sizeof keys / sizeof keys[0])

bool board_word_copy(const char *text, char word[BOARD_NAME_SIZE]) {
    const size_t length = strlen(text);
    if (length == 0 || length >= BOARD_NAME_SIZE || text[0] == '-') {
        return false;
    }
    memset(word, 0, BOARD_NAME_SIZE);
    for (size_t i = 0; i < length; i++) {
        word[i] = (char)tolower((unsigned char)text[i]);
    }
    return strspn(word, "abcdefghijklmnopqrstuvwxyz0123456789-_") == length;
}

static bool is_same_word(const char *typed, const char *word) {
    for (; *typed != '\0' && *word != '\0'; typed++, word++) {
        if (tolower((unsigned char)*typed) != *word && !(*word == '_' && strchr("- ", *typed))) {
            return false;
        }
    }
    return *typed == *word;
}

bool board_choice_read(const ini_entry *entry, const char *text, const char *const *words,
                       uint32_t *index) {
    AUTO_BUFFER all = {0};
    for (uint32_t i = 0; words[i] != NULL; i++) {
        if (is_same_word(text, words[i])) {
            *index = i;
            return true;
        }
        buffer_printf(&all, "%s%s", i == 0 ? "" : words[i + 1] == NULL ? " or " : ", ", words[i]);
    }
    return INI_FAIL(entry, "%s: '%s' is not %s", entry->key, text, (const char *)all.data);
}

static bool read_number(const ini_entry *entry, const key *wanted, uint32_t *value) {
    const uint32_t most = wanted->most != 0 ? wanted->most : UINT32_MAX;
    return ini_size(entry, entry->value, value) &&
           ((*value >= wanted->least && *value <= most) ||
            INI_FAIL(entry, "%s: it must be from %" PRIu32 " to %" PRIu32, entry->key,
                     wanted->least, most));
}

static bool read_value(const ini_entry *entry, const key *wanted, void *field) {
    bool flag = false;
    switch (wanted->kind) {
    case FLAG:
        if (!ini_flag(entry, &flag)) {
            return false;
        }
        *(uint32_t *)field = flag;
        return true;
    case CHOICE:
        return board_choice_read(entry, entry->value, wanted->words, field);
    case WORD:
        return board_word_copy(entry->value, field) ||
               INI_FAIL(entry, "%s: '%s' is not a name of 1 to %d letters, digits, '-' and '_'",
                        entry->key, entry->value, BOARD_NAME_SIZE - 1);
    case RISK:
        return snprintf(field, BOARD_RISK_SIZE, "%s", entry->value) < BOARD_RISK_SIZE ||
               INI_FAIL(entry, "%s: it is longer than %d bytes", entry->key, BOARD_RISK_SIZE - 1);
    default:
        return read_number(entry, wanted, field);
    }
}

static bool refuse_unknown(const ini_entry *entry) {
    AUTO_BUFFER known = {0};
    for (const key *next = keys; next < KEYS_END; next++) {
        if (strcmp(next->section, entry->section) == 0) {
            buffer_printf(&known, "%s%s", known.size == 0 ? "" : ", ", next->name);
        }
    }
    if (known.size != 0) {
        return INI_FAIL(entry, "unknown key '%s'; [%s] takes %s", entry->key, entry->section,
                        (const char *)known.data);
    }
    ini_record(entry->path, entry->section[0] != '\0' ? entry->section_line : entry->line,
               "a description's sections are [board], [risks], [flash], [bootloader], [layout], "
               "[fuses], [ram], [pmp], [areas], [qemu], [espressif] and [port]");
    return false;
}

/* [port] holds numbers for the port's own code, which only the firmware's build reads. */
static bool read_entry(const ini_entry *entry, board *out) {
    for (const key *next = keys; next < KEYS_END; next++) {
        if (strcmp(next->name, entry->key) == 0 && strcmp(next->section, entry->section) == 0) {
            return read_value(entry, next, (char *)out + next->field);
        }
    }
    return strcmp(entry->section, "areas") == 0 || strcmp(entry->section, "port") == 0 ||
           (strcmp(entry->section, "board") == 0 && strcmp(entry->key, "format") == 0) ||
           refuse_unknown(entry);
}

static const ini_entry *find_section(const ini_file *file, const char *section) {
    for (size_t i = 0; i < file->count; i++) {
        if (strcmp(file->entries[i].section, section) == 0) {
            return &file->entries[i];
        }
    }
    return NULL;
}

static bool has_section(const board *target, const char *section) {
    return strcmp(section, "qemu") == 0        ? target->kind == BOARD_QEMU
           : strcmp(section, "espressif") == 0 ? target->kind == BOARD_ESPRESSIF
           : strcmp(section, "fuses") == 0     ? target->kind != BOARD_ESPRESSIF
           : strcmp(section, "ram") == 0       ? target->kind == BOARD_QEMU || target->ram.size != 0
                                               : true;
}

static bool check_present(const char *origin, const ini_file *file, const board *target,
                          const key *wanted) {
    const ini_entry *section = find_section(file, wanted->section);
    if (section == NULL) {
        return wanted->is_optional || !has_section(target, wanted->section) ||
               FAIL(ERROR_INPUT, "%s: it has no [%s]", origin, wanted->section);
    }
    if (!wanted->is_optional && ini_find(file, wanted->section, wanted->name) == NULL) {
        return INI_FAIL_SECTION(section, "[%s] has no '%s'", wanted->section, wanted->name);
    }
    return has_section(target, wanted->section) || strcmp(wanted->section, "ram") == 0 ||
           INI_FAIL_SECTION(section, "a board with [espressif] has no [%s]", wanted->section);
}

/* Two keys take another's value when they are left out. */
static uint32_t fallback_of(const key *wanted, const board *target) {
    return wanted->field == offsetof(board, flash_usable)  ? target->flash_size
           : wanted->field == offsetof(board, erase_block) ? target->regions.sector_size
                                                           : wanted->fallback;
}

static bool is_text(const key *wanted) {
    return wanted->kind == WORD || wanted->kind == RISK;
}

bool board_keys_read(const char *origin, const ini_file *file, board *out) {
    out->kind = find_section(file, "espressif") != NULL ? BOARD_ESPRESSIF
                : find_section(file, "qemu") != NULL    ? BOARD_QEMU
                                                        : BOARD_PLAIN;
    for (size_t i = 0; i < file->count; i++) {
        if (!read_entry(&file->entries[i], out)) {
            return false;
        }
    }
    for (const key *next = keys; next < KEYS_END; next++) {
        if (!check_present(origin, file, out, next)) {
            return false;
        }
        if (next->is_optional && !is_text(next) &&
            ini_find(file, next->section, next->name) == NULL) {
            const uint32_t value = fallback_of(next, out);
            memcpy((char *)out + next->field, &value, sizeof value);
        }
    }
    return true;
}

/* NULL for a key that is left out. */
static char *value_text(const board *target, const key *wanted) {
    const char *field = (const char *)target + wanted->field;
    if (is_text(wanted)) {
        return wanted->kind == WORD && field[0] != '\0' ? text_format("%s", field) : NULL;
    }
    uint32_t value = 0;
    memcpy(&value, field, sizeof value);
    if (wanted->is_optional && value == fallback_of(wanted, target)) {
        return NULL;
    }
    return wanted->kind == NUMBER ? text_format("0x%" PRIx32, value)
           : wanted->kind == FLAG ? text_format("%s", value != 0 ? "yes" : "no")
                                  : text_format("%s", wanted->words[value]);
}

void board_keys_write(const board *target, buffer *text) {
    const char *section = "board";
    for (const key *next = keys; next < KEYS_END; next++) {
        AUTO_TEXT value = has_section(target, next->section) ? value_text(target, next) : NULL;
        if (value == NULL) {
            continue;
        }
        if (strcmp(section, next->section) != 0) {
            section = next->section;
            buffer_printf(text, "[%s]\n", section);
        }
        buffer_printf(text, "%s = %s\n", next->name, value);
    }
}
