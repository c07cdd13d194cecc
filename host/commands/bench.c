/* pqboot bench. */
#include "host/bench/bench.h"
#include "host/cli/commands.h"
#include "host/util/buffer.h"
#include "host/util/output.h"

static json_t *number_or_null(uint32_t value) {
    return value > 0 ? json_integer(value) : json_null();
}

static void print_json(const bench_result *result) {
    json_t *samples = json_array();
    for (size_t i = 0; i < result->count; i++) {
        json_array_append_new(samples, json_integer(result->instructions[i]));
    }
    output_json(json_pack("{ss sI so sI sI so so}", "name", result->name, "instructions",
                          (json_int_t)result->mean, "bytes", number_or_null(result->bytes), "stack",
                          (json_int_t)result->stack, "ram", (json_int_t)result->ram, "tables",
                          number_or_null(result->tables), "samples", samples));
}

static void print_row(const bench_result *result) {
    AUTO_TEXT per_byte = result->bytes > 0
                             ? text_format("%.2f", (double)result->mean / result->bytes)
                             : text_format("-");
    AUTO_TEXT tables = result->tables > 0 ? text_format("%u", result->tables) : text_format("-");
    output_text("%-24s %12u %8s %6u %6u %7s %6zu\n", result->name, result->mean, per_byte,
                result->stack, result->ram, tables, result->count);
}

static bool run_bench(const cli_args *args) {
    uint32_t keys = 0;
    if (!cli_number(args, "samples", 1, BENCH_MAX_KEYS, &keys)) {
        return false;
    }
    AUTO_BUFFER names = {0};
    size_t count = 0;
    for (; args->operand_count > 0 ? count < args->operand_count : bench_name(count) != NULL;
         count++) {
        const char *name = args->operand_count > 0 ? args->operands[count] : bench_name(count);
        buffer_append(&names, (const void *)&name, sizeof name);
    }
    AUTO_BUFFER room = {0};
    bench_result *results = (bench_result *)buffer_extend(&room, 0, count * sizeof *results);
    if (!bench_run((const char *const *)names.data, count,
                   (bench_keys){keys, cli_flag(args, "fresh")}, results)) {
        return false;
    }
    output_text("Instructions retired on an emulated RV32IMAC core (not cycles), and bytes of "
                "memory.\n\n%-24s %12s %8s %6s %6s %7s %6s\n",
                "operation", "instructions", "per byte", "stack", "RAM", "tables", "inputs");
    for (size_t i = 0; i < count; i++) {
        print_row(&results[i]);
        print_json(&results[i]);
    }
    return true;
}

const cli_command bench_command = {
    .name = "bench",
    .operands = "[OPERATION]...",
    .summary = "Measure the bootloader's cryptography on the emulated core",
    .details = "Without an OPERATION it measures them all:\n"
               "  sha256, sha512, shake128, shake256, poly1305   over 64 KiB\n"
               "  hmac-sha256                                    over 32 bytes\n"
               "  ALG-verify, ALG-verify-streamed, ALG-prepare   ALG is ed25519, mldsa44,\n"
               "                                                 mldsa65 or mldsa87\n"
               "  slhdsa128s-verify, slhdsa256s-verify\n"
               "  mldsa44-keygen, mldsa44-sign\n"
               "  chacha20                                       over 64 KiB\n"
               "  x25519, mlkem768-encapsulate\n"
               "  hpke-seal                                      set up and seal a check-in\n"
               "  monitor-call                                   an empty call, there and back\n\n"
               "A signature's figure is the mean over 8 keys (2 for SLH-DSA, 200 for\n"
               "mldsa44-sign), each signing 32 bytes. RAM is the stack plus the work area.\n"
               "Tables are a prepared key's flash.",
    .options =
        (const cli_option[]){
            {.name = "samples", .values = "N", .help = "average over N keys, from 1 to 200"},
            {.name = "fresh", .help = "use random keys, not the fixed ones"},
            {0},
        },
    .run = run_bench,
};
