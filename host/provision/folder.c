#include "host/provision/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/base/error.h"
#include "host/base/file.h"
#include "host/image/board/rows.h"
#include "host/provision/json_file.h"
#include "host/provision/known.h"
#include "host/provision/stored_board.h"

enum {
    LARGEST_ERASE_BLOCK = 0x40000,
};

static bool check_not_link(const char *folder, const char *name) {
    AUTO_TEXT path = text_format("%s/%s", folder, name);
    struct stat status;
    return lstat(path, &status) != 0 || S_ISREG(status.st_mode) || S_ISDIR(status.st_mode) ||
           FAIL(ERROR_INPUT, "%s: it is a link or a special file; put a copy in its place", path);
}

/* The folder may be a stranger's, and a link would let its device read or write any other file. */
static bool check_no_links(const char *folder) {
    static const char *const names[] = {DEVICE_FLASH,  DEVICE_FUSES, DEVICE_RAM,   DEVICE_ROM,
                                        DEVICE_STAGED, KNOWN_FILE,   KNOWN_BUNDLES};
    bool plain = true;
    for (size_t i = 0; plain && i < sizeof names / sizeof names[0]; i++) {
        plain = check_not_link(folder, names[i]);
    }
    AUTO_TEXT bundles = text_format("%s/" KNOWN_BUNDLES, folder);
    DIR *entries = opendir(bundles);
    if (entries == NULL) {
        return plain && (errno == ENOENT || FAIL(error_class_of_errno(errno), "%s: cannot open: %s",
                                                 bundles, strerror(errno)));
    }
    for (const struct dirent *entry; plain && (entry = readdir(entries)) != NULL;) {
        plain = check_not_link(bundles, entry->d_name);
    }
    closedir(entries);
    return plain;
}

/* The first `used` bytes get room on the disk at every opening, since a copy of the folder may have
 * holes, and touching one on a full disk is a SIGBUS. */
static bool map_file(const char *folder, const char *name, off_t size, off_t used, bool create,
                     uint8_t **out) {
    AUTO_TEXT path = text_format("%s/%s", folder, name);
    const int file = open(path, O_RDWR | O_CLOEXEC | (create ? O_CREAT : 0), 0600);
    struct stat status = {0};
    int cause = file >= 0 && fstat(file, &status) == 0 ? 0 : errno;
    if (cause == 0 && create && status.st_size != size) {
        cause = ftruncate(file, size) == 0 ? 0 : errno;
        status.st_size = size;
    }
    if (cause == 0 && status.st_size == size) {
        cause = posix_fallocate(file, 0, used);
    }
    if (cause == 0 && status.st_size == size) {
        void *bytes = mmap(NULL, (size_t)size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        cause = bytes != MAP_FAILED ? 0 : errno;
        *out = bytes != MAP_FAILED ? bytes : NULL;
    }
    if (file >= 0) {
        close(file);
    }
    if (cause != 0) {
        return FAIL(error_class_of_errno(cause), "%s: cannot open: %s", path, strerror(cause));
    }
    return *out != NULL || FAIL(ERROR_INPUT, "%s: it has %lld bytes, and must have %lld", path,
                                (long long)status.st_size, (long long)size);
}

/* The rest of the flash is never used, so it stays a hole in its file. */
static uint32_t flash_used(const board *target) {
    return MIN(roundup(layout_end(target), (uint32_t)LARGEST_ERASE_BLOCK), target->flash_size);
}

static bool map_files(device_folder *folder, bool create) {
    const board *target = &folder->board;
    const board_ram *ram = &target->ram;
    const uint32_t used = flash_used(target);
    if (!map_file(folder->path, DEVICE_FLASH, target->flash_size, used, create, &folder->flash) ||
        !map_file(folder->path, DEVICE_FUSES, target->qemu.fuses_size, HARNESS_FUSES_SIZE, create,
                  &folder->fuses) ||
        !map_file(folder->path, DEVICE_RAM, ram->size, ram->size, true, &folder->ram)) {
        return false;
    }
    if (create) {
        memset(folder->flash, target->layout.erased, used);
        memset(folder->fuses, 0xFF, HARNESS_FUSES_SIZE);
    }
    uint8_t *shared = folder->ram + (ram->shared - ram->start);
    folder->shared = (pqb_shared *)shared;
    folder->fault = (harness_fault_notes *)(shared + PQB_SHARED_SIZE) - 1;
    folder->hidden = (harness_hidden *)(folder->ram + (ram->hidden - ram->start));
    const pqb_identity *identity = (const pqb_identity *)folder->fuses;
    folder->port = (pqb_port){.secret = identity->secret, .roots = identity->roots};
    memory_flash_open(&folder->port.flash, folder->flash, &target->layout);
    return true;
}

bool device_manifest_write(const char *folder, const board *target, pqb_handoff handoff) {
    AUTO_TEXT path = text_format("%s/" DEVICE_MANIFEST, folder);
    AUTO_JSON manifest =
        json_pack("{sn sn ss}", "format_version", "board", "handoff", handoff_name(handoff));
    board_store(manifest, target);
    return json_file_write(path, manifest);
}

bool device_folder_create(device_folder *folder, const char *path, const board *target) {
    folder->path = path;
    folder->board = *target;
    return map_files(folder, true);
}

bool device_manifest_read(const char *folder, board *target, pqb_handoff *handoff) {
    AUTO_TEXT path = text_format("%s/" DEVICE_MANIFEST, folder);
    if (!file_exists(path)) {
        return FAIL(ERROR_INPUT, "%s: not a device folder; 'pqboot provision' makes one", folder);
    }
    AUTO_JSON manifest = json_file_read(path, STORED_BOARD_LATEST);
    if (manifest == NULL || !board_restore(path, manifest, NULL, target)) {
        return false;
    }
    const char *name = json_string_value(json_object_get(manifest, "handoff"));
    return (name != NULL || FAIL(ERROR_INPUT, "%s: its 'handoff' is missing or not valid", path)) &&
           (handoff_parse(name, handoff) ||
            FAIL(ERROR_INPUT, "%s: unknown hand-off '%s'", path, name));
}

bool device_board(const char *folder, board *target) {
    pqb_handoff handoff = PQB_HANDOFF_LOCKED;
    return device_manifest_read(folder, target, &handoff);
}

bool device_folder_open(device_folder *folder, const char *path) {
    const board *target = &folder->board;
    if (!device_board(path, &folder->board)) {
        return false;
    }
    if (target->kind != BOARD_QEMU) {
        return FAIL(ERROR_INPUT, "%s: there is no emulator for %s; write its %s", path,
                    target->name,
                    target->kind == BOARD_ESPRESSIF ? DEVICE_FLASH " to a board with esptool"
                                                    : "files to a board with a programmer");
    }
    folder->path = path;
    folder->lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder->lock < 0 || flock(folder->lock, LOCK_EX | LOCK_NB) != 0) {
        return FAIL(ERROR_INPUT, "%s: %s", path,
                    errno == EWOULDBLOCK ? "the device is already running" : strerror(errno));
    }
    return check_no_links(path) && map_files(folder, false);
}

bool device_folder_sync(const device_folder *folder) {
    return (msync(folder->flash, folder->board.flash_size, MS_SYNC) == 0 &&
            msync(folder->fuses, folder->board.qemu.fuses_size, MS_SYNC) == 0) ||
           FAIL(error_class_of_errno(errno), "%s: cannot write: %s", folder->path, strerror(errno));
}

static void unmap(uint8_t *bytes, size_t size) {
    if (bytes != NULL) {
        munmap(bytes, size);
    }
}

void device_folder_close(device_folder *folder) {
    unmap(folder->flash, folder->board.flash_size);
    unmap(folder->fuses, folder->board.qemu.fuses_size);
    unmap(folder->ram, folder->board.ram.size);
    if (folder->lock > 0) {
        close(folder->lock);
    }
    *folder = (device_folder){0};
}
