#include "host/fleet/boards.h"

#include "host/base/error.h"
#include "host/image/board/description.h"
#include "host/image/keys/key.h"

typedef struct {
    char key[BOARD_NAME_SIZE];
    board board;
} cached_board;

_Static_assert(sizeof((fleet_device *)0)->board == BOARD_NAME_SIZE &&
                   (int)BOARD_NAME_SIZE == (int)DIGEST_SIZE,
               "a device's record holds a name or a digest");

static bool digest_of(const char *text, size_t size, char key[BOARD_NAME_SIZE]) {
    uint8_t digest[EVP_MAX_MD_SIZE];
    if (!hash_bytes("SHA256", text, size, digest)) {
        return false;
    }
    memcpy(key, digest, BOARD_NAME_SIZE);
    return true;
}

bool device_set_board(fleet_device *device, const board *target) {
    if (!board_has_own_layout(target)) {
        pqb_layout_encode(device->layout, &target->layout);
    }
    if (target->is_shipped) {
        memcpy(device->board, target->name, sizeof device->board);
        return true;
    }
    AUTO_TEXT text = board_text(target);
    return digest_of(text, strlen(text), device->board);
}

bool fleet_keep_board(fleet *self, const board *target) {
    if (target->is_shipped) {
        return true;
    }
    char digest[BOARD_NAME_SIZE];
    AUTO_TEXT text = board_text(target);
    return digest_of(text, strlen(text), digest) &&
           DB_RUN(self->db, "INSERT INTO boards VALUES ($1, $2) ON CONFLICT DO NOTHING",
                  DB_IN(DB_BYTES(digest), DB_TEXT(text)));
}

/* A name is padded with zeros, and no digest ends in so many. */
static bool is_name(const char key[BOARD_NAME_SIZE]) {
    static const char zeros[8] = {0};
    return memcmp(key + BOARD_NAME_SIZE - sizeof zeros, zeros, sizeof zeros) == 0;
}

static bool load(const fleet *self, const char key[BOARD_NAME_SIZE], board *out) {
    if (is_name(key)) {
        return board_load_named(key, out);
    }
    AUTO_BUFFER text = {0};
    AUTO_TEXT origin = text_format("%s: a board's description", db_name(self->db));
    char digest[BOARD_NAME_SIZE];
    if (!DB_RUN(self->db, "SELECT description FROM boards WHERE digest = $1",
                DB_IN({.bytes = key, .size = BOARD_NAME_SIZE}), DB_OUT(DB_TO_BUFFER(text)))) {
        return false;
    }
    buffer_extend(&text, 0, 0);
    return digest_of((const char *)text.data, text.size, digest) &&
           (memcmp(digest, key, sizeof digest) == 0 ||
            FAIL(ERROR_INPUT, "%s is missing or damaged", origin)) &&
           board_parse(origin, (const char *)text.data, out);
}

/* A key always means the same board, so nothing in the cache goes stale. The result lasts until the
 * next call. */
static const board *find(const fleet *self, const char key[BOARD_NAME_SIZE]) {
    const cached_board *cached = (const cached_board *)self->boards->data;
    for (size_t i = 0; i < self->boards->size / sizeof *cached; i++) {
        if (memcmp(cached[i].key, key, sizeof cached->key) == 0) {
            return &cached[i].board;
        }
    }
    cached_board loaded;
    memcpy(loaded.key, key, sizeof loaded.key);
    if (!load(self, key, &loaded.board)) {
        return NULL;
    }
    cached_board *added = (cached_board *)buffer_extend(self->boards, 0, sizeof *added);
    *added = loaded;
    return &added->board;
}

static pqb_layout layout_of(const fleet_device *device, const board *target) {
    pqb_layout layout;
    pqb_layout_decode(device->layout, &layout);
    return layout.sector_size != 0 ? layout : target->layout;
}

bool devices_have_one_layout(const fleet_device *a, const fleet_device *b) {
    pqb_layout first;
    pqb_layout second;
    pqb_layout_decode(a->layout, &first);
    pqb_layout_decode(b->layout, &second);
    return layouts_equal(&first, &second);
}

bool device_get_board(const fleet *self, const fleet_device *device, board *out) {
    const board *target = find(self, device->board);
    if (target == NULL) {
        return false;
    }
    *out = *target;
    out->layout = layout_of(device, target);
    return true;
}

uint32_t device_capacity(const fleet *self, const fleet_device *device) {
    const board *target = find(self, device->board);
    if (target == NULL) {
        return UINT32_MAX;
    }
    const pqb_layout layout = layout_of(device, target);
    return pqb_layout_capacity(&layout);
}
