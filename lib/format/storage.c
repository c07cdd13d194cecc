#include "lib/format/storage.h"

#include "pqboot/try.h"

pqb_source pqb_storage_source(const pqb_storage *storage, uint32_t offset, uint32_t size) {
    const pqb_flash *flash = storage->flash;
    return (pqb_source){flash->mapped != NULL ? flash->mapped + offset : NULL, flash->read,
                        flash->context, offset, size};
}

pqb_err pqb_storage_read(const pqb_storage *storage, uint32_t offset, void *out, uint32_t size) {
    const pqb_source source = pqb_storage_source(storage, offset, size);
    storage->meter->flash_read += size;
    return pqb_source_read(&source, 0, out, size) ? PQB_OK : PQB_ERR_FLASH_READ;
}

pqb_err pqb_storage_erase(const pqb_storage *storage, uint32_t offset, uint32_t size) {
    for (const uint32_t end = offset + size; offset < end;) {
        offset = pqb_storage_erase_next(storage, offset, end);
        if (offset == 0) {
            return PQB_ERR_FLASH_WRITE;
        }
    }
    return PQB_OK;
}

static bool holds(const pqb_storage *storage, uint32_t offset, const uint8_t *data, uint32_t size) {
    _Alignas(4) uint8_t stored[64];
    for (uint32_t done = 0; done < size; done += sizeof stored) {
        const uint32_t piece = pqb_min(size - done, sizeof stored);
        if (pqb_storage_read(storage, offset + done, stored, piece) != PQB_OK ||
            pqb_equal(stored, data + done, piece) != PQB_VALID) {
            return false;
        }
    }
    return true;
}

pqb_err pqb_storage_program(const pqb_storage *storage, uint32_t offset, const uint8_t *data,
                            uint32_t size) {
    const pqb_flash *flash = storage->flash;
    const pqb_layout *layout = flash->layout;
    for (uint32_t start = 0, end = 0; start < size; start = end) {
        const uint32_t limit = start + pqb_storage_piece(offset + start, size - start);
        while (end < limit && !pqb_all(data + end, layout->erased, layout->write_unit)) {
            end += layout->write_unit;
        }
        storage->meter->flash_programmed += end - start;
        if (end == start) {
            end += layout->write_unit;
        } else if (!flash->write(flash->context, offset + start, data + start, end - start)) {
            return PQB_ERR_FLASH_WRITE;
        }
    }
    return holds(storage, offset, data, size) ? PQB_OK : PQB_ERR_FLASH_WRITE;
}

void pqb_writer_init(pqb_writer *writer, const pqb_storage *storage, uint32_t offset,
                     uint32_t size) {
    writer->storage = storage;
    writer->offset = offset;
    writer->end = writer->ahead = offset + size;
    writer->erased = offset;
    writer->used = 0;
}

pqb_err pqb_writer_flush(pqb_writer *writer) {
    const pqb_layout *layout = writer->storage->flash->layout;
    const uint32_t size = pqb_round_up(writer->used, layout->write_unit);
    pqb_fill(writer->pending + writer->used, layout->erased, size - writer->used);
    const uint32_t offset = writer->offset;
    writer->used = 0;
    writer->offset += size;
    if (size != 0 && offset % layout->sector_size == 0 && offset >= writer->erased) {
        writer->erased = pqb_storage_erase_next(writer->storage, offset, writer->ahead);
        if (writer->erased == 0) {
            return PQB_ERR_FLASH_WRITE;
        }
    }
    return pqb_storage_program(writer->storage, offset, writer->pending, size);
}

/* Fills `pending` up to the next multiple of its size, so that no write crosses a sector's end. */
static pqb_err add_from(pqb_writer *writer, const pqb_source *from) {
    const uint32_t position = writer->offset + writer->used;
    if (position > writer->end || from->size > writer->end - position) {
        return PQB_ERR_IMAGE_SIZE;
    }
    for (uint32_t done = 0; done < from->size;) {
        const uint32_t room = PQB_MAX_WRITE_UNIT - (position + done) % PQB_MAX_WRITE_UNIT;
        const uint32_t piece = pqb_min(from->size - done, room);
        if (!pqb_source_read(from, done, writer->pending + writer->used, piece)) {
            return PQB_ERR_FLASH_READ;
        }
        writer->used += piece;
        done += piece;
        if (piece == room) {
            PQB_TRY(pqb_writer_flush(writer));
        }
    }
    return PQB_OK;
}

pqb_err pqb_writer_add(pqb_writer *writer, const void *data, uint32_t size) {
    const pqb_source from = pqb_source_memory(data, size);
    return add_from(writer, &from);
}

pqb_err pqb_storage_copy(const pqb_storage *storage, uint32_t offset, const pqb_source *from) {
    pqb_writer writer;
    pqb_writer_init(&writer, storage, offset, from->size);
    PQB_TRY(add_from(&writer, from));
    return pqb_writer_flush(&writer);
}

bool pqb_mark_is_set(const pqb_storage *storage, pqb_region slot, pqb_mark mark) {
    const pqb_mark_image image = pqb_trailer_mark(mark, storage->flash->layout->write_unit);
    return holds(storage, slot.offset + slot.size - image.from_end, image.bytes, image.size);
}

pqb_err pqb_mark_set(const pqb_storage *storage, pqb_region slot, pqb_mark mark) {
    const pqb_layout *layout = storage->flash->layout;
    const pqb_mark_image image = pqb_trailer_mark(mark, layout->write_unit);
    const uint32_t from_end = pqb_round_up(image.from_end, layout->write_unit);
    const uint32_t lead = from_end - image.from_end;
    const uint32_t size = pqb_round_up(lead + image.size, layout->write_unit);
    _Alignas(4) uint8_t units[PQB_MAX_WRITE_UNIT];
    pqb_fill(units, layout->erased, size);
    pqb_copy(units + lead, image.bytes, image.size);
    return pqb_storage_program(storage, slot.offset + slot.size - from_end, units, size);
}

pqb_err pqb_marks_erase(const pqb_storage *storage, pqb_region slot) {
    const uint32_t sector_size = storage->flash->layout->sector_size;
    return pqb_storage_erase(storage, slot.offset + slot.size - sector_size, sector_size);
}
