#include "tests/histories/world.h"

int ledger_find(const signed_file *file) {
    for (size_t i = 0; i < world.told.count; i++) {
        if (world.told.releases[i].file == file) {
            return (int)i;
        }
    }
    return -1;
}

bool is_in_state(const signed_file *file, release_state state) {
    const int at = ledger_find(file);
    return at >= 0 && world.told.releases[at].state == state;
}

bool is_meant_as_such(const member *device, const signed_file *file) {
    if (!is_in_state(file, RELEASE_OFFERED)) {
        return false;
    }
    const ledger_entry *entry = &world.told.releases[ledger_find(file)];
    const uint32_t lot = pqb_load_le32(device->identity.id) ^ pqb_load_le32(file->subject.digest);
    const int64_t whole = entry->share / 10000;
    const bool is_drawn =
        lot % 100 < whole || (lot % 100 == whole && lot / 100 % 10000 < entry->share % 10000);
    const bool is_targeted =
        entry->for_tagged ? world.told.is_tagged[device - world.devices] : !entry->for_first;
    return ((is_drawn && is_targeted) || (entry->for_first && device == world.devices)) &&
           (device->is_pilot || !entry->for_pilots);
}

static bool is_brought(const member *device, const signed_file *file, bool even_if_halted) {
    bool brought = false;
    for (size_t i = 0; i < world.told.count; i++) {
        const ledger_entry *entry = &world.told.releases[i];
        brought |= (entry->file == file ||
                    (file->is.version == 0 && entry->file->is.bundle == file->is.bundle)) &&
                   is_meant_as_such(device, entry->file) && (even_if_halted || !entry->is_halted);
    }
    return brought && !is_in_state(file, RELEASE_WITHDRAWN);
}

bool is_meant(const member *device, const signed_file *file) {
    return is_brought(device, file, true);
}

bool may_be_offered(const member *device, const signed_file *file) {
    return is_brought(device, file, false);
}

bool any_release_is_halted(void) {
    bool found = false;
    for (size_t i = 0; i < world.told.count; i++) {
        found |=
            world.told.releases[i].is_halted && world.told.releases[i].state == RELEASE_OFFERED;
    }
    return found;
}

bool bundle_is_released(int bundle) {
    bool found = false;
    for (size_t i = 0; i < world.told.count; i++) {
        found |= world.told.releases[i].file->is.bundle == bundle;
    }
    return found;
}

bool image_is_known(const member *device) {
    return device->now.image == device->factory.image || ledger_find(device->now.image) >= 0;
}

bool keys_are_known(const member *device) {
    return ledger_find(device->now.image) >= 0 || bundle_is_released(device->now.bundle) ||
           (device->now.bundle == device->factory.bundle && !device->hides_keys);
}
