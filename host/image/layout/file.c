/* Reading a layout file. */
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "host/base/decode.h"
#include "host/base/ini_file.h"
#include "host/base/number.h"
#include "host/image/board/description.h"
#include "host/image/layout/request.h"

#define PARTITION "partition_"

static bool read_number(const ini_entry *entry, layout_number *number) {
    if (number->given) {
        return INI_FAIL(entry, "line %u gives this already", number->line);
    }
    *number = (layout_number){.given = true, .line = entry->line};
    return ini_size(entry, entry->value, &number->value);
}

/* A place is an offset into the flash, or the address where the processor sees it. */
static bool read_place(const ini_entry *entry, const board *target, layout_number *offset) {
    if (!read_number(entry, offset)) {
        return false;
    }
    offset->value -= offset->value >= target->flash_address ? target->flash_address : 0;
    return true;
}

static bool unknown_key(const ini_entry *entry, const char *keys) {
    return INI_FAIL(entry, "unknown key '%s'; this section takes %s", entry->key, keys);
}

static bool read_slots_key(const ini_entry *entry, layout_request *request) {
    if (strcmp(entry->key, "size") == 0) {
        return read_number(entry, &request->slot_size);
    }
    if (strcmp(entry->key, "spare") == 0) {
        return read_number(entry, &request->spare_size);
    }
    return strcmp(entry->key, "secondary") == 0
               ? read_place(entry, request->board, &request->secondary)
               : unknown_key(entry, "size, spare and secondary");
}

bool layout_name_valid(const char *name) {
    const size_t length = strlen(name);
    return length > 0 && length < PQB_PARTITION_NAME_SIZE &&
           strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_") == length;
}

/* The partition of the entry's section, which is added if it is new. Fails with NULL. */
static layout_partition *partition_of(const ini_entry *entry, layout_request *request) {
    const char *name = entry->section + strlen(PARTITION);
    for (size_t i = 0; i < request->partition_count; i++) {
        if (strcmp(request->partitions[i].name, name) == 0) {
            return &request->partitions[i];
        }
    }
    if (!layout_name_valid(name)) {
        INI_FAIL_SECTION(entry, "a partition's name is 1 to %d letters, digits, '-' and '_'",
                         PQB_PARTITION_NAME_SIZE - 1);
        return NULL;
    }
    if (request->partition_count == PQB_MAX_PARTITIONS) {
        INI_FAIL_SECTION(entry, "there can be at most %d partitions", PQB_MAX_PARTITIONS);
        return NULL;
    }
    layout_partition *added = &request->partitions[request->partition_count++];
    snprintf(added->name, sizeof added->name, "%s", name);
    added->size.line = entry->section_line;
    return added;
}

static bool read_partition_key(const ini_entry *entry, layout_request *request) {
    layout_partition *partition = partition_of(entry, request);
    if (partition == NULL) {
        return false;
    }
    if (strcmp(entry->key, "size") == 0) {
        return read_number(entry, &partition->size);
    }
    return strcmp(entry->key, "address") == 0 || strcmp(entry->key, "offset") == 0
               ? read_place(entry, request->board, &partition->offset)
               : unknown_key(entry, "size and address");
}

static bool read_entry(const ini_entry *entry, layout_request *request) {
    if (strcmp(entry->section, "layout") == 0) {
        return strcmp(entry->key, "format") == 0 || strcmp(entry->key, "board") == 0 ||
               unknown_key(entry, "format and board");
    }
    if (strcmp(entry->section, "slots") == 0) {
        return read_slots_key(entry, request);
    }
    if (strncmp(entry->section, PARTITION, strlen(PARTITION)) == 0) {
        return read_partition_key(entry, request);
    }
    ini_record(entry->path, entry->section[0] != '\0' ? entry->section_line : entry->line,
               "a layout's sections are [layout], [slots] and [partition NAME]");
    return false;
}

/* The file's board must be the one that the user named, if they named one. */
static bool choose_board(const ini_file *file, bool is_named, board *target) {
    const ini_entry *entry = ini_find(file, "layout", "board");
    if (entry == NULL || strcasecmp(entry->value, target->name) == 0) {
        return true;
    }
    if (is_named) {
        return INI_FAIL(entry, "the layout is for %s, and not for %s", entry->value, target->name);
    }
    if (board_load_named(entry->value, target)) {
        return true;
    }
    AUTO_TEXT cause = text_format("%s", error_message());
    error_clear();
    return INI_FAIL(entry, "%s; give --board the folder of any other", cause);
}

static bool has_entries(const ini_file *file, unsigned section_line) {
    for (size_t i = 0; i < file->count; i++) {
        if (file->entries[i].section_line == section_line) {
            return true;
        }
    }
    return false;
}

/* A heading with no keys leaves no entry, and its partition would be lost without a word. */
static bool check_headings(const char *path, const ini_file *file) {
    AUTO_BUFFER text = {0};
    if (!text_read(path, INI_FILE_MAX_BYTES, &text)) {
        return false;
    }
    char *rest = (char *)text.data;
    for (unsigned line = 1; rest != NULL; line++) {
        char *start = text_trim(strsep(&rest, "\n"));
        if (start[0] == '[' && strncasecmp(text_trim(start + 1), "partition", 9) == 0 &&
            !has_entries(file, line)) {
            ini_record(path, line, "the partition has no size");
            return false;
        }
    }
    return file->count > 0 || FAIL(ERROR_INPUT, "%s: it holds no layout", path);
}

bool layout_file_read(const char *path, bool is_named, board *target, layout_request *request) {
    AUTO_INI file = {0};
    if (!ini_read(path, &file) || !ini_check_format(&file, "layout", LAYOUT_FORMAT)) {
        return false;
    }
    *request = (layout_request){.path = path, .board = target};
    bool read = choose_board(&file, is_named, target);
    for (size_t i = 0; read && i < file.count; i++) {
        read = read_entry(&file.entries[i], request);
    }
    return read && check_headings(path, &file);
}
