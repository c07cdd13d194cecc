#include "lib/store/retention.h"

#include "lib/crypto/bytes.h"

#define MEMBER(name, size, use) uint8_t name[(size) + PQB_DERIVED_SIZE];
typedef struct {
    PQB_RETENTION_TABLE(MEMBER)
} retention_map;
_Static_assert(sizeof(retention_map) <= PQB_RETENTION_SIZE, "the entries must fit");

#define ROW(name, size, use) {offsetof(retention_map, name), (size) + PQB_DERIVED_SIZE, use},
static const struct {
    uint16_t offset;
    uint16_t size;
    uint16_t use;
} entries[] = {PQB_RETENTION_TABLE(ROW)};

uint8_t *pqb_retention_at(const pqb_device *device, pqb_retained entry) {
    uint8_t *ram = device->port->retention;
    return ram != NULL ? ram + entries[entry].offset : NULL;
}

bool pqb_retention_load(const pqb_device *device, pqb_retained entry, void *value, uint32_t size) {
    const uint8_t *ram = pqb_retention_at(device, entry);
    uint8_t mac[PQB_DERIVED_SIZE];
    if (ram == NULL) {
        return false;
    }
    pqb_copy(value, ram, size);
    pqb_device_derive(mac, device, (pqb_use)entries[entry].use, value, size);
    return pqb_equal(mac, ram + size, sizeof mac) == PQB_VALID;
}

void pqb_retention_store(const pqb_device *device, pqb_retained entry, const void *value,
                         uint32_t size) {
    uint8_t *ram = pqb_retention_at(device, entry);
    if (ram != NULL) {
        pqb_copy(ram, value, size);
        pqb_device_derive(ram + size, device, (pqb_use)entries[entry].use, value, size);
    }
}

void pqb_retention_wipe(const pqb_device *device, pqb_retained entry) {
    uint8_t *ram = pqb_retention_at(device, entry);
    if (ram != NULL) {
        pqb_wipe(ram, entries[entry].size);
    }
}

void pqb_retention_wipe_all(const pqb_device *device) {
    if (device->port->retention != NULL) {
        pqb_wipe(device->port->retention, PQB_RETENTION_SIZE);
    }
}
