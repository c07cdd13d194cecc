#include "host/lab/cycles/pipeline.h"

typedef enum {
    PLAIN,
    LOAD,
    MULTIPLY_HIGH,
    DIVIDE,
    JUMP,
    JUMP_REGISTER,
    BRANCH_BACK,
    BRANCH_FORWARD,
} kind;

/* Cycles if the next instruction follows, and if it does not. Backward branches are predicted. */
static const uint32_t latencies[][2] = {
    [PLAIN] = {1, 1}, [LOAD] = {1, 1},          [MULTIPLY_HIGH] = {2, 2}, [DIVIDE] = {10, 10},
    [JUMP] = {2, 2},  [JUMP_REGISTER] = {3, 3}, [BRANCH_BACK] = {4, 2},   [BRANCH_FORWARD] = {1, 4},
};

enum {
    STALL_ON_OPERAND = 1, /* for using what the instruction before has loaded */
    STALL_ON_ADDRESS = 2,
    SP = 2,
    READ_MINSTRET = 0x2073, /* csrrs, with no register */
    MINSTRET = 0xB02,
};

/* Registers are numbers; x0 stands for none. */
typedef struct {
    kind kind;
    uint32_t loaded;
    uint32_t address;
    uint32_t operands[2];
} instruction;

static uint32_t field(uint32_t word, unsigned lowest, unsigned width) {
    return word >> lowest & ((1U << width) - 1);
}

static kind arithmetic_kind(uint32_t word) {
    const uint32_t function = field(word, 12, 3);
    if (field(word, 25, 7) != 1 || function == 0) {
        return PLAIN;
    }
    return function < 4 ? MULTIPLY_HIGH : DIVIDE;
}

static instruction decode_full(uint32_t word) {
    const uint32_t rs1 = field(word, 15, 5);
    const uint32_t rs2 = field(word, 20, 5);
    switch (field(word, 0, 7)) {
    case 0x03:
        return (instruction){.kind = LOAD, .loaded = field(word, 7, 5), .address = rs1};
    case 0x23: /* a store */
        return (instruction){.address = rs1, .operands = {rs2}};
    case 0x13: /* arithmetic with an immediate */
        return (instruction){.operands = {rs1}};
    case 0x33:
        return (instruction){.kind = arithmetic_kind(word), .operands = {rs1, rs2}};
    case 0x63:
        return (instruction){.kind = word >> 31 ? BRANCH_BACK : BRANCH_FORWARD,
                             .operands = {rs1, rs2}};
    case 0x67:
        return (instruction){.kind = JUMP_REGISTER, .address = rs1};
    case 0x6F:
        return (instruction){.kind = JUMP};
    default:
        return (instruction){0};
    }
}

static instruction decode_compressed(uint32_t half) {
    const uint32_t rs1 = field(half, 7, 5);
    const uint32_t rs2 = field(half, 2, 5);
    const uint32_t short1 = 8 + rs1 % 8;
    const uint32_t short2 = 8 + rs2 % 8;
    const bool bit12 = field(half, 12, 1);
    switch (field(half, 0, 2) << 4 | field(half, 13, 3)) { /* the quadrant, and funct3 */
    case 0x02:                                             /* lw */
        return (instruction){.kind = LOAD, .loaded = short2, .address = short1};
    case 0x22: /* lwsp */
        return (instruction){.kind = LOAD, .loaded = rs1, .address = SP};
    case 0x06: /* sw */
        return (instruction){.address = short1, .operands = {short2}};
    case 0x26: /* swsp */
        return (instruction){.address = SP, .operands = {rs2}};
    case 0x10: /* addi */
    case 0x20: /* slli */
        return (instruction){.operands = {rs1}};
    case 0x14: /* arithmetic, on two registers if bits 10 and 11 are set */
        return (instruction){.operands = {short1, field(half, 10, 2) == 3 ? short2 : 0}};
    case 0x11:
    case 0x15:
        return (instruction){.kind = JUMP};
    case 0x16:
    case 0x17:
        return (instruction){.kind = bit12 ? BRANCH_BACK : BRANCH_FORWARD, .operands = {short1}};
    case 0x24: /* jr and jalr, or mv and add */
        return rs2 == 0 ? (instruction){.kind = JUMP_REGISTER, .address = rs1}
                        : (instruction){.operands = {rs2, bit12 ? rs1 : 0}};
    default:
        return (instruction){0};
    }
}

static uint32_t stall(uint32_t loaded, const instruction *next) {
    if (loaded == 0) {
        return 0;
    }
    if (loaded == next->address) {
        return STALL_ON_ADDRESS;
    }
    return loaded == next->operands[0] || loaded == next->operands[1] ? STALL_ON_OPERAND : 0;
}

block_cost pipeline_cost(const uint8_t *code, size_t size) {
    block_cost cost = {0};
    uint32_t loaded = 0;
    for (size_t at = 0; at + 2 <= size; at += 2) {
        uint32_t word = code[at] | (uint32_t)code[at + 1] << 8;
        const bool is_full = field(word, 0, 2) == 3 && at + 4 <= size;
        if (is_full) {
            at += 2;
            word |= (code[at] | (uint32_t)code[at + 1] << 8) << 16;
        }
        const instruction next = is_full ? decode_full(word) : decode_compressed(word);
        const uint32_t before = cost.cycles_falling_through + stall(loaded, &next);
        cost.cycles_falling_through = before + latencies[next.kind][0];
        cost.cycles_leaving = before + latencies[next.kind][1];
        cost.instructions++;
        cost.reads_counter |= (word & 0xFFFFF07F) == ((uint32_t)MINSTRET << 20 | READ_MINSTRET);
        loaded = next.loaded;
    }
    return cost;
}
