#include "host/provision/plain.h"

#include <string.h>

#include "host/image/board/rows.h"
#include "lib/format/ratchet_record.h"

size_t plain_files(const board *target, plain_file files[PLAIN_MOST_FILES]) {
    const bool in_flash = board_has_fuses_in_flash(target);
    size_t count = 0;
    if (!board_boots_from_flash(target)) {
        files[count++] = (plain_file){DEVICE_ROM, target->boot_address, false};
    }
    files[count++] = (plain_file){DEVICE_FLASH, target->flash_address, in_flash};
    const pqb_region ratchet = pqb_ratchet_region(&target->layout);
    if (ratchet.size != 0) {
        files[count++] = (plain_file){DEVICE_RATCHET, target->flash_address + ratchet.offset, true};
    }
    if (!in_flash) {
        files[count++] = (plain_file){DEVICE_FUSES, target->fuses_address, true};
    }
    return count;
}

bool plain_write_files(const char *folder, const char *name, const device_contents *contents,
                       uint8_t secret[PQB_SECRET_SIZE]) {
    const board *target = contents->board;
    AUTO_BUFFER code = {0};
    AUTO_BUFFER fuses = {0};
    AUTO_BUFFER flash = {0};
    pqb_identity *identity = (pqb_identity *)buffer_extend(&fuses, 0, sizeof *identity);
    buffer_extend(&flash, target->layout.erased, layout_end(target));
    if (!contents_read_bootloader(contents, target->boot_size, &code) ||
        !contents_make_fuses(contents, name, identity) ||
        !contents_write_flash(contents, name, identity->secret, flash.data) ||
        !contents_split_ratchet(target, folder, flash.data)) {
        return false;
    }
    memcpy(secret, identity->secret, PQB_SECRET_SIZE);
    const bool has_rom = !board_boots_from_flash(target);
    const bool has_fuses = !board_has_fuses_in_flash(target);
    if (!has_rom) {
        memcpy(flash.data + (target->boot_address - target->flash_address), code.data, code.size);
    }
    if (!has_fuses) {
        memcpy(flash.data + (target->fuses_address - target->flash_address), fuses.data,
               fuses.size);
    }
    return (!has_rom || device_file_create(folder, DEVICE_ROM, &code, 0666)) &&
           device_file_create(folder, DEVICE_FLASH, &flash, has_fuses ? 0666 : 0600) &&
           (!has_fuses || device_file_create(folder, DEVICE_FUSES, &fuses, 0600));
}
