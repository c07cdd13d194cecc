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
    const int at = ledger_find(file);
    const uint32_t lot =
        (pqb_load_le32(device->identity.id) ^ pqb_load_le32(file->subject.digest)) % 100;
    return is_in_state(file, RELEASE_OFFERED) && lot < world.told.releases[at].percent &&
           (device->is_pilot || !world.told.releases[at].for_pilots);
}

bool is_meant(const member *device, const signed_file *file) {
    bool meant = is_meant_as_such(device, file);
    for (size_t i = 0; file->is.version == 0 && i < world.told.count; i++) {
        const signed_file *carrier = world.told.releases[i].file;
        meant |= carrier->is.bundle == file->is.bundle && is_meant_as_such(device, carrier);
    }
    return meant && !is_in_state(file, RELEASE_WITHDRAWN);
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
