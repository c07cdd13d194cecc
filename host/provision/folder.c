#include "host/provision/folder.h"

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
#include "host/emulator/device.h"
#include "host/image/layout/layout.h"
#include "host/provision/json_file.h"
#include "lib/format/storage.h"

enum {
    FORMAT_VERSION = 1,
    LARGEST_ERASE_BLOCK = 0x40000,
};

static bool write_flash(void *context, uint32_t offset, const void *data, uint32_t size) {
    memcpy(((device_folder *)context)->flash + offset, data, size);
    return true;
}

static bool erase_flash(void *context, uint32_t offset) {
    device_folder *folder = context;
    const pqb_layout *layout = folder->port.flash.layout;
    memset(folder->flash + offset, layout->erased, layout->sector_size);
    return true;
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
        return FAIL(ERROR_INPUT, "%s: cannot open: %s", path, strerror(cause));
    }
    return *out != NULL || FAIL(ERROR_INPUT, "%s: it has %lld bytes, and must have %lld", path,
                                (long long)status.st_size, (long long)size);
}

/* The rest of the flash is never used, so it stays a hole in its file. */
static uint32_t flash_used(const pqb_layout *layout) {
    const pqb_region regions[] = {layout->primary,    layout->secondary, layout->bundles[0],
                                  layout->bundles[1], layout->tables,    layout->journal,
                                  layout->data};
    uint32_t end = 0;
    for (size_t i = 0; i < sizeof regions / sizeof regions[0]; i++) {
        end = MAX(end, regions[i].offset + regions[i].size);
    }
    return pqb_round_up(end, LARGEST_ERASE_BLOCK);
}

static bool map_files(device_folder *folder, const board *target, bool create) {
    const qemu_machine *machine = folder->machine = target->qemu;
    const uint32_t used = flash_used(&target->layout);
    if (!map_file(folder->path, DEVICE_FLASH, machine->flash_size, used, create, &folder->flash) ||
        !map_file(folder->path, DEVICE_FUSES, machine->fuses_size, HARNESS_FUSES_SIZE, create,
                  &folder->fuses) ||
        !map_file(folder->path, DEVICE_RAM, machine->ram_size, machine->ram_size, true,
                  &folder->ram)) {
        return false;
    }
    if (create) {
        memset(folder->flash, target->layout.erased, used);
        memset(folder->fuses, 0xFF, HARNESS_FUSES_SIZE);
    }
    folder->shared = (pqb_shared *)(folder->ram + machine->shared);
    folder->fault = (harness_fault_notes *)(folder->ram + machine->shared + PQB_SHARED_SIZE) - 1;
    folder->hidden = (harness_hidden *)(folder->ram + machine->hidden);
    const harness_identity *identity = (const harness_identity *)folder->fuses;
    folder->port = (pqb_port){
        .flash = {folder->flash, NULL, write_flash, erase_flash, folder, &target->layout},
        .secret = identity->secret,
        .roots = identity->roots,
    };
    return true;
}

bool device_manifest_write(const char *folder, const board *target, pqb_handoff handoff) {
    AUTO_TEXT path = text_format("%s/" DEVICE_MANIFEST, folder);
    AUTO_JSON manifest = json_pack("{si ss ss}", "format_version", FORMAT_VERSION, "board",
                                   target->name, "handoff", handoff_name(handoff));
    layout_store(manifest, target);
    return json_file_write(path, manifest);
}

static bool install_bootloader(const device_folder *folder, const board *target) {
    AUTO_TEXT relative = text_format("boards/%s/boot.bin", target->name);
    AUTO_TEXT shipped = file_shipped(relative);
    AUTO_TEXT rom = text_format("%s/" DEVICE_ROM, folder->path);
    AUTO_BUFFER bootloader = {0};
    if (!file_read(shipped, folder->machine->boot_size, &bootloader) ||
        !layout_install(target, shipped, &bootloader)) {
        return false;
    }
    if (folder->machine->boot_in_rom) {
        return file_create(rom, bootloader.data, bootloader.size, 0666);
    }
    memcpy(folder->flash, bootloader.data, bootloader.size);
    return true;
}

bool device_folder_create(device_folder *folder, const char *path, const board *target,
                          pqb_handoff handoff) {
    folder->path = path;
    if (!device_manifest_write(path, target, handoff) || !map_files(folder, target, true)) {
        return false;
    }
    ((harness_identity *)folder->fuses)->handoff = handoff;
    return install_bootloader(folder, target);
}

static bool unpack_manifest(const char *path, json_t *manifest, const board **target,
                            pqb_handoff *handoff) {
    json_error_t error;
    const char *name = NULL;
    const char *started = NULL;
    if (json_unpack_ex(manifest, &error, 0, "{ss ss}", "board", &name, "handoff", &started) != 0) {
        return FAIL(ERROR_INPUT, "%s: %s", path, error.text);
    }
    *target = board_find(name);
    if (*target == NULL) {
        error_clear();
        return FAIL(ERROR_INPUT, "%s: unknown board '%s'", path, name);
    }
    *target = layout_restore(path, manifest, *target);
    return *target != NULL && (handoff_parse(started, handoff) ||
                               FAIL(ERROR_INPUT, "%s: unknown hand-off '%s'", path, started));
}

bool device_manifest_read(const char *folder, const board **target, pqb_handoff *handoff) {
    AUTO_TEXT path = text_format("%s/" DEVICE_MANIFEST, folder);
    if (!file_exists(path)) {
        return FAIL(ERROR_INPUT, "%s: not a device folder; 'pqboot provision' makes one", folder);
    }
    AUTO_JSON manifest = json_file_read(path, FORMAT_VERSION);
    return manifest != NULL && unpack_manifest(path, manifest, target, handoff);
}

const board *device_board(const char *folder) {
    const board *target = NULL;
    pqb_handoff handoff = PQB_HANDOFF_LOCKED;
    return device_manifest_read(folder, &target, &handoff) ? target : NULL;
}

bool device_folder_open(device_folder *folder, const char *path) {
    const board *target = device_board(path);
    if (target == NULL) {
        return false;
    }
    if (target->qemu == NULL) {
        return FAIL(ERROR_INPUT,
                    "%s: there is no emulator for %s; write its " DEVICE_FLASH
                    " to a board with esptool",
                    path, target->name);
    }
    folder->path = path;
    folder->lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder->lock < 0 || flock(folder->lock, LOCK_EX | LOCK_NB) != 0) {
        return FAIL(ERROR_INPUT, "%s: %s", path,
                    errno == EWOULDBLOCK ? "the device is already running" : strerror(errno));
    }
    return map_files(folder, target, false);
}

bool device_folder_sync(const device_folder *folder) {
    return (msync(folder->flash, folder->machine->flash_size, MS_SYNC) == 0 &&
            msync(folder->fuses, folder->machine->fuses_size, MS_SYNC) == 0) ||
           FAIL(ERROR_INPUT, "%s: cannot write: %s", folder->path, strerror(errno));
}

static void unmap(uint8_t *bytes, size_t size) {
    if (bytes != NULL) {
        munmap(bytes, size);
    }
}

void device_folder_close(device_folder *folder) {
    if (folder->machine != NULL) {
        unmap(folder->flash, folder->machine->flash_size);
        unmap(folder->fuses, folder->machine->fuses_size);
        unmap(folder->ram, folder->machine->ram_size);
    }
    if (folder->lock > 0) {
        close(folder->lock);
    }
    *folder = (device_folder){0};
}
