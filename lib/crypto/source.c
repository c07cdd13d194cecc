#include "lib/crypto/source.h"

#include "lib/crypto/bytes.h"

static bool contains(const pqb_source *source, uint32_t offset, uint32_t size) {
    return offset <= source->size && size <= source->size - offset;
}

pqb_source pqb_source_memory(const void *bytes, uint32_t size) {
    return (pqb_source){.mapped = bytes, .size = size};
}

pqb_source pqb_source_slice(const pqb_source *source, uint32_t offset, uint32_t size) {
    pqb_source slice = *source;
    if (!contains(source, offset, size)) {
        slice.size = 0;
        return slice;
    }
    if (slice.mapped != NULL) {
        slice.mapped += offset;
    }
    slice.base += offset;
    slice.size = size;
    return slice;
}

const void *pqb_source_view(const pqb_source *source, uint32_t offset, void *scratch,
                            uint32_t size) {
    if (!contains(source, offset, size)) {
        return NULL;
    }
    if (source->mapped != NULL) {
        return source->mapped + offset;
    }
    return size == 0 || source->read(source->context, source->base + offset, scratch, size)
               ? scratch
               : NULL;
}

bool pqb_source_read(const pqb_source *source, uint32_t offset, void *out, uint32_t size) {
    const void *view = pqb_source_view(source, offset, out, size);
    if (view != NULL && view != out) {
        pqb_copy(out, view, size);
    }
    return view != NULL;
}
