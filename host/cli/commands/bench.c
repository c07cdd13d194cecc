/* pqboot bench. */
#include "host/lab/bench/bench.h"
#include "host/base/buffer.h"
#include "host/base/error.h"
#include "host/cli/commands.h"
#include "host/cli/commands/lab_options.h"
#include "host/cli/output.h"
#include "host/lab/export.h"
#include "host/lab/lab.h"

#define ESTIMATES                                                                                  \
    "* Estimates for an ESP32-C6: cycles with all flash in its cache, and cold, with none.\n"

static json_t *number_or_null(uint64_t value) {
    return value > 0 ? json_integer((json_int_t)value) : json_null();
}

static void add_number(text_table *table, uint64_t value) {
    table_cell(table, "%llu", (unsigned long long)value);
}

static void add_number_or_dash(text_table *table, uint64_t value) {
    if (value > 0) {
        add_number(table, value);
    } else {
        table_cell(table, "-");
    }
}

static json_t *cycles_json(const cycle_count *cycles) {
    return cycles->core == 0 ? json_null()
                             : json_pack("{sI sI sI sI}", "cached", (json_int_t)cycles->core,
                                         "cold", (json_int_t)cycles_in_all(cycles), "code_misses",
                                         (json_int_t)cycles->code_misses, "data_misses",
                                         (json_int_t)cycles->data_misses);
}

static void print_json(const bench_result *result) {
    json_t *samples = json_array();
    for (size_t i = 0; i < result->count; i++) {
        json_array_append_new(samples, json_integer(result->instructions[i]));
    }
    output_json(json_pack("{ss sI so sI sI so so so}", "name", result->name, "instructions",
                          (json_int_t)result->mean, "bytes", number_or_null(result->bytes), "stack",
                          (json_int_t)result->stack, "ram", (json_int_t)result->ram, "tables",
                          number_or_null(result->tables), "estimated_cycles",
                          cycles_json(&result->cycles), "samples", samples));
}

static void add_operation(text_table *table, const bench_result *result) {
    table_cell(table, "%s", result->name);
    add_number(table, result->mean);
    if (result->bytes > 0) {
        table_cell(table, "%.2f", (double)result->mean / result->bytes);
    } else {
        table_cell(table, "-");
    }
    add_number_or_dash(table, result->cycles.core);
    add_number_or_dash(table, cycles_in_all(&result->cycles));
    add_number(table, result->stack);
    add_number(table, result->ram);
    add_number_or_dash(table, result->tables);
    add_number(table, result->count);
}

static void report_boot(text_table *table, const energy_profile *profile, const lab_modes *modes,
                        const device_boot *boot, const cycle_count *cycles) {
    const char *mode = device_ran_wake_program(boot) ? "wake" : mode_name(boot->status.mode);
    const double profiled = device_estimate(profile, boot).seconds * profile->clock;
    table_cell(table, "%s", mode);
    add_number(table, boot->instructions);
    add_number(table, boot->meter.flash_read);
    add_number(table, cycles->core);
    add_number(table, cycles_in_all(cycles));
    table_cell(table, "%.0f", profiled);
    AUTO_TEXT name = text_format("boot-%s", mode);
    output_json(json_pack("{ss sI sI sI so sI}", "name", name, "instructions",
                          (json_int_t)boot->instructions, "bytes", (json_int_t)modes->firmware.size,
                          "flash_read", (json_int_t)boot->meter.flash_read, "estimated_cycles",
                          cycles_json(cycles), "profile_cycles", (json_int_t)profiled));
}

static bool measure_boots(const cli_args *args) {
    if (args->operand_count > 0 || cli_flag(args, "isa") || cli_flag(args, "samples")) {
        return FAIL(ERROR_INPUT, "--boots takes no operation, --isa or --samples");
    }
    lab_firmware firmware = {0};
    energy_profile profile;
    cycle_count cycles[LAB_MODE_CYCLES];
    AUTO_LAB site = {.progress.tell = show_lab_progress, .traces = cycles};
    lab_modes modes;
    if (!cli_number(args, "boots", 1, UINT32_MAX, &firmware.size) ||
        !cli_number(args, "wake-size", 0, UINT32_MAX, &firmware.wake_size) ||
        !profile_load(NULL, &profile) || !lab_open(&site, &profile, firmware) ||
        !lab_measure_modes(&site, firmware, &modes)) {
        return false;
    }
    AUTO_TABLE table =
        table_new(0, "mode\t>instructions\t>flash read\t>cycles*\t>cold*\t>profile*");
    for (unsigned mode = 0; mode < PQB_MODE_COUNT; mode++) {
        report_boot(&table, &profile, &modes, &modes.boot[mode], &cycles[mode]);
    }
    if (firmware.wake_size != 0) {
        report_boot(&table, &profile, &modes, &modes.wake, &cycles[LAB_MODE_CYCLES - 1]);
    }
    output_table(&table);
    output_text("%s", firmware.wake_size != 0 ? "\n" EXPORT_WAKE_CAVEAT "\n" : "");
    output_text("\nWakes of an emulated RV32IMAC device, from reset to hand-off.\n" ESTIMATES
                "  The last is the profile %s's estimate of the cold figure.\n",
                profile.name);
    return true;
}

static bool run_bench(const cli_args *args) {
    if (cli_flag(args, "boots")) {
        return measure_boots(args);
    }
    if (cli_flag(args, "wake-size")) {
        return FAIL(ERROR_INPUT, "--wake-size goes with --boots");
    }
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
    const bench_options options = {keys, cli_flag(args, "fresh"), cli_value(args, "isa"), true};
    if (!bench_run((const char *const *)names.data, count, options, results)) {
        return false;
    }
    AUTO_TABLE table = table_new(
        0, "operation\t>instructions\t>per byte\t>cycles*\t>cold*\t>stack\t>RAM\t>tables\t>inputs");
    for (size_t i = 0; i < count; i++) {
        add_operation(&table, &results[i]);
        print_json(&results[i]);
    }
    output_table(&table);
    output_text("\nInstructions retired on an emulated %s core, and bytes of memory.\n" ESTIMATES,
                options.isa != NULL ? options.isa : BENCH_BASE_ISA);
    return true;
}

const cli_command bench_command = {
    .name = "bench",
    .operands = "[OPERATION]...",
    .summary = "Measure the bootloader's cryptography on the emulated core",
    .details =
        "Without an OPERATION it measures them all:\n"
        "  sha256, sha512, shake128, shake256, poly1305   over 64 KiB\n"
        "  hmac-sha256                                    over 32 bytes\n"
        "  ALG-verify, ALG-verify-streamed, ALG-prepare   ALG is ed25519, mldsa44,\n"
        "                                                 mldsa65 or mldsa87\n"
        "  slhdsa128s-verify, slhdsa256s-verify\n"
        "  mldsa44-keygen, mldsa44-sign\n"
        "  chacha20                                       over 64 KiB\n"
        "  x25519, mlkem768-encapsulate\n"
        "  hpke-seal                                      set up and encrypt a check-in\n"
        "  monitor-call                                   an empty call, there and back\n\n"
        "A signature's figure is the mean over 8 keys (2 for SLH-DSA, 200 for\n"
        "mldsa44-sign), each signing 32 bytes. RAM is the stack plus the work area.\n"
        "Tables are a prepared key's flash. Cycles are estimated for " BENCH_BASE_ISA " only.",
    .options =
        (const cli_option[]){
            {.name = "samples", .values = "N", .help = "average over N keys, from 1 to 200"},
            {.name = "fresh", .help = "use random keys, not the fixed ones"},
            {.name = "isa", .values = "NAME", .help = BENCH_ISAS},
            {.name = "boots",
             .values = "BYTES",
             .help = "instead, boot an application of this size in each mode"},
            LAB_WAKE_OPTION,
            {0},
        },
    .run = run_bench,
    .needs_scratch = true,
};
