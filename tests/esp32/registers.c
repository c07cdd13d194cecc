/* The peripheral bus. A block whose clock is gated, or which is held in reset, does not answer. */
#include "tests/esp32/model.h"

void not_modelled(uint32_t address) {
    require(false, "the register at 0x%08x is not modelled, near 0x%08x", address, model.now.pc);
}

static const register_block *block_of(uint32_t address) {
    const register_block *block = model.chip->blocks;
    while (block->name != NULL && address - block->base >= block->size) {
        block++;
    }
    if (block->name == NULL) {
        not_modelled(address);
    }
    return block;
}

static bool is_held(register_bits reset) {
    return reset.address != 0 && (REGISTER(reset.address) & reset.mask) != 0;
}

static void reset_block(const register_block *block) {
    for (uint32_t offset = 0; offset < block->size; offset += 4) {
        REGISTER(block->base + offset) = 0;
    }
    for (const register_value *each = model.chip->reset_values; each->address != 0; each++) {
        if (each->address - block->base < block->size) {
            REGISTER(each->address) = each->value;
        }
    }
}

void registers_reset(power_domain deepest) {
    for (const register_block *block = model.chip->blocks; block->name != NULL; block++) {
        if (block->domain <= deepest) {
            reset_block(block);
        }
    }
}

void apply_block_resets(void) {
    for (const register_block *block = model.chip->blocks; block->name != NULL; block++) {
        if (is_held(block->reset)) {
            reset_block(block);
        }
    }
    for (uint32_t i = 0; model.chip->masters[i].name != NULL; i++) {
        if (is_held(model.chip->masters[i].reset)) {
            model.digital.masters_running &= ~BIT(i);
        }
    }
}

static void check_gate(const register_block *block) {
    rule(block->clock.address == 0 || is_set(block->clock), "%s is used with its clock gated",
         block->name);
    rule(!is_held(block->reset), "%s is used while it is held in reset", block->name);
}

void require_clocked(uint32_t address) {
    check_gate(block_of(address));
}

static const register_block *reach(uint32_t address, uint32_t access) {
    const register_block *block = block_of(address);
    apm_check_core(address, access);
    check_gate(block);
    spend(ON_BUS, BUS_ACCESS_TICKS);
    return block;
}

uint32_t register_read(uint32_t address) {
    const register_block *block = reach(address, MAY_READ);
    if (block->rules != NULL && block->rules->read != NULL) {
        block->rules->read(block->base, address - block->base);
    }
    return REGISTER(address);
}

void register_write(uint32_t address, uint32_t value) {
    const register_block *block = reach(address, MAY_WRITE);
    const uint32_t old = REGISTER(address);
    REGISTER(address) = value;
    if (block->rules != NULL && block->rules->written != NULL) {
        block->rules->written(block->base, address - block->base, old);
    }
}
