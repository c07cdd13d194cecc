#include "lib/store/ratchet.h"

#include "lib/crypto/bytes.h"

typedef struct {
    uint8_t bytes[PQB_RATCHET_RECORD_SIZE];
} record;

typedef enum {
    ABSENT,
    AUTHENTIC,
    MARKED, /* so its writing ended, and it will read the same again */
} standing;

static uint32_t number_of(const record *self) {
    return pqb_load_le32(self->bytes + PQB_RATCHET_NUMBER_AT);
}

static void make_mac(uint8_t mac[PQB_DERIVED_SIZE], const pqb_device *device, const record *self) {
    pqb_device_derive(mac, device, PQB_USE_RATCHET_RECORD, self->bytes, PQB_RATCHET_MAC_AT);
}

/* Flash with ECC cannot read a torn unit, so one that fails to read is not blank. */
static bool is_blank(const pqb_device *device, uint32_t offset, uint32_t size) {
    uint8_t bytes[PQB_RATCHET_RECORD_SIZE];
    return pqb_storage_read(&device->storage, offset, bytes, size) == PQB_OK &&
           pqb_all(bytes, device->layout->erased, size);
}

static standing read_record(const pqb_device *device, uint32_t offset, record *self) {
    uint8_t mac[PQB_DERIVED_SIZE];
    if (pqb_storage_read(&device->storage, offset, self->bytes, sizeof self->bytes) != PQB_OK ||
        pqb_load_le32(self->bytes + PQB_RATCHET_MAGIC_AT) != PQB_RATCHET_MAGIC) {
        return ABSENT;
    }
    make_mac(mac, device, self);
    if (pqb_equal(mac, self->bytes + PQB_RATCHET_MAC_AT, sizeof mac) != PQB_VALID) {
        return ABSENT;
    }
    const uint32_t mark = offset + pqb_round_up(sizeof self->bytes, device->layout->write_unit);
    return is_blank(device, mark, PQB_RATCHET_MARK_SIZE) ? AUTHENTIC : MARKED;
}

/* Erases the sector, and writes the record and then its mark. */
static bool write_record(const pqb_device *device, uint32_t offset, uint32_t number,
                         const uint8_t value[PQB_RATCHET_VALUE_SIZE]) {
    record self;
    pqb_writer writer;
    uint8_t mark[PQB_RATCHET_MARK_SIZE];
    pqb_store_le32(self.bytes + PQB_RATCHET_MAGIC_AT, PQB_RATCHET_MAGIC);
    pqb_store_le32(self.bytes + PQB_RATCHET_NUMBER_AT, number);
    pqb_copy(self.bytes + PQB_RATCHET_VALUE_AT, value, PQB_RATCHET_VALUE_SIZE);
    make_mac(self.bytes + PQB_RATCHET_MAC_AT, device, &self);
    pqb_fill(mark, (uint8_t)~device->layout->erased, sizeof mark);
    pqb_writer_init(&writer, &device->storage, offset, device->layout->sector_size);
    const bool written = pqb_writer_add(&writer, self.bytes, sizeof self.bytes) == PQB_OK &&
                         pqb_writer_flush(&writer) == PQB_OK &&
                         pqb_writer_add(&writer, mark, sizeof mark) == PQB_OK &&
                         pqb_writer_flush(&writer) == PQB_OK;
    pqb_wipe(&self, sizeof self);
    pqb_wipe(&writer, sizeof writer);
    return written;
}

pqb_err pqb_ratchet_begin(const pqb_device *device, const uint8_t value[PQB_RATCHET_VALUE_SIZE]) {
    return write_record(device, pqb_ratchet_region(device->layout).offset, 0, value)
               ? PQB_OK
               : PQB_ERR_FLASH_WRITE;
}

/* From the record at `from` to its successor at `to`. */
static bool advance(const pqb_device *device, const record *old, uint32_t from, uint32_t to,
                    const uint8_t entropy[PQB_ENTROPY_SIZE], uint8_t seed[PQB_DERIVED_SIZE]) {
    uint8_t input[PQB_RATCHET_VALUE_SIZE + PQB_ENTROPY_SIZE];
    uint8_t successor[PQB_RATCHET_VALUE_SIZE];
    pqb_copy(input, old->bytes + PQB_RATCHET_VALUE_AT, PQB_RATCHET_VALUE_SIZE);
    pqb_copy(input + PQB_RATCHET_VALUE_SIZE, entropy, PQB_ENTROPY_SIZE);
    pqb_device_derive(seed, device, PQB_USE_RATCHET_SEED, input, sizeof input);
    pqb_device_derive(successor, device, PQB_USE_RATCHET_NEXT, input, sizeof input);
    const bool written = write_record(device, to, number_of(old) + 1, successor);
    pqb_wipe(input, sizeof input);
    pqb_wipe(successor, sizeof successor);
    return written &&
           pqb_storage_erase(&device->storage, from, device->layout->sector_size) == PQB_OK &&
           is_blank(device, from, PQB_RATCHET_RECORD_SIZE);
}

bool pqb_ratchet_step(const pqb_device *device, const uint8_t entropy[PQB_ENTROPY_SIZE],
                      uint8_t seed[PQB_DERIVED_SIZE]) {
    const pqb_region region = pqb_ratchet_region(device->layout);
    const uint32_t at[PQB_RATCHET_SECTORS] = {region.offset, region.offset + region.size / 2};
    record records[PQB_RATCHET_SECTORS];
    pqb_fill(seed, 0, PQB_DERIVED_SIZE);
    if (region.size == 0) {
        return false;
    }
    const standing first = read_record(device, at[0], &records[0]);
    const standing second = read_record(device, at[1], &records[1]);
    bool stepped = false;
    if (first != ABSENT || second != ABSENT) {
        const bool used =
            first != second ? second > first : number_of(&records[1]) > number_of(&records[0]);
        stepped = advance(device, &records[used], at[used], at[!used], entropy, seed);
    }
    pqb_wipe(records, sizeof records);
    return stepped;
}
