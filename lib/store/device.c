#include "lib/store/device.h"

void pqb_device_derive(uint8_t out[PQB_DERIVED_SIZE], const pqb_device *device, pqb_use use,
                       const void *data, uint32_t size) {
    pqb_derive(out, pqb_device_key(device), use, data, size);
}

uint32_t pqb_charged(const pqb_device *device) {
    uint32_t sum = 0;
    for (unsigned work = 0; work < PQB_WORK_COUNT; work++) {
        sum += device->meter.instructions[work];
    }
    return sum;
}

pqb_work pqb_charge_to(pqb_device *device, pqb_work work) {
    const pqb_work before = device->charging;
    if (device->port->instructions != NULL) {
        const uint32_t now = device->port->instructions(device->port->context);
        device->meter.instructions[before] += now - pqb_charged(device);
    }
    device->charging = work;
    return before;
}

pqb_source pqb_slot_at(const pqb_device *device, uint32_t offset) {
    return pqb_storage_source(&device->storage, offset, pqb_layout_capacity(device->layout));
}
