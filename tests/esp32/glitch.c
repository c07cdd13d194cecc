/* A glitch campaign over one boot of the loader and the wake stage. Each instruction is skipped the
 * first and the last time that it runs for each caller, in a copy of this process. Unlike the rest
 * of the model, this knows where the port puts its programs. docs/reference/hardening.md has the
 * rules. */
#include <openssl/sha.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/crypto/bytes.h"
#include "lib/format/esp_image.h"
#include "lib/format/wake_program.h"
#include "ports/esp32/map.h"
#include "tests/esp32/model.h"

enum {
    SITES = 1 << 16,
    MOST_INSTRUCTIONS = 1 << 21,
    MOST_SECONDS = 60,
    SHORT_STAGE = 200, /* three blocks and a part, so that the hash takes each of its ways */
    SETTINGS_SEGMENT = sizeof(esp_image_header),
    SRAM_SIZE = 0x80000,
    MTVEC = 0x305,
    PMPADDR = 0x3B0,

    HARMLESS = 0,
    STOPPED = 3, /* by the model, which does not know what the chip would do */
    THROUGH = 4,
};

typedef enum {
    IDLE,
    SURVEY, /* a copy runs the boot with no skip */
    WALK,   /* the boot again, which makes a copy for each skip */
    TRIAL,
} role;

typedef struct {
    uint32_t pc, ra;
    uint32_t last; /* instructions are numbered from 1 */
} site;

/* What the survey leaves for the others. */
static struct survey {
    site sites[SITES];
    bool chosen[MOST_INSTRUCTIONS];
    bool begins_block[SRAM_SIZE];
    uint32_t instructions;
    bool starts_program;
    core_state core;
    uint8_t program[PQB_WAKE_MAX_SIZE];
} * survey;

static role playing;
static bool waits; /* for the wake stage */
static uint32_t executed, met, tried, stopped, through, skipped_at;

/* All that may run before a hand-off, by its offset in SRAM. The rest is zeros. */
static uint8_t genuine[SRAM_SIZE];
static uint32_t loader_at, stage_at, wake_stage_at;

bool glitch_is_on(void) {
    return playing != IDLE;
}

bool glitch_is_trial(void) {
    return playing == TRIAL;
}

/* A bootloader of a few bytes spares each trial the hashing of the real one. */
static void expect_stage(esp_stage *stage, uint32_t offset, uint32_t at, uint32_t size) {
    stage->size = size;
    SHA256(model.flash_as_found + offset, size, stage->sha256);
    if (memcmp(model.flash + offset, model.flash_as_found + offset, size) == 0) {
        memcpy(genuine + at, model.flash + offset, size);
    }
}

static void learn_programs(void) {
    uint8_t *place = ram_at(pqb_load_le32(model.flash + SETTINGS_SEGMENT), sizeof(esp_settings));
    esp_settings settings;
    memcpy(&settings, place, sizeof settings);
    stage_at = (uint32_t)(place - model.sram) - ESP_STAGE_SIZE;
    loader_at = model.now.pc - model.chip->sram_code;
    wake_stage_at = loader_at + ESP_LOADER_SIZE;
    const bool wake_stage_runs = memcmp(model.flash + ESP_WAKE_STAGE,
                                        model.flash_as_found + ESP_WAKE_STAGE, SHORT_STAGE) == 0;
    memcpy(genuine + loader_at, model.sram + loader_at, ESP_LOADER_SIZE);
    expect_stage(&settings.stage, ESP_STAGE, stage_at, SHORT_STAGE);
    expect_stage(&settings.wake_stage, ESP_WAKE_STAGE, wake_stage_at,
                 wake_stage_runs ? settings.wake_stage.size : SHORT_STAGE);
    memcpy(place, &settings, sizeof settings);
}

static bool is_copy(role new_role, int *status) {
    fflush(stdout);
    const pid_t child = fork();
    require(child >= 0, "cannot fork");
    if (child == 0) {
        playing = new_role;
        alarm(MOST_SECONDS);
        close(STDOUT_FILENO);
        return true;
    }
    require(waitpid(child, status, 0) == child && WIFEXITED(*status), "a copy died at 0x%08x",
            skipped_at);
    *status = WEXITSTATUS(*status);
    return false;
}

void glitch_begin(void) {
    int status = 0;
    survey = mmap(NULL, sizeof *survey, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    require(survey != MAP_FAILED, "out of memory");
    learn_programs();
    waits = model.board.spares_loader;
    if (is_copy(SURVEY, &status)) {
        return;
    }
    require(status == HARMLESS, "the boot fails with no skip");
    for (const site *each = survey->sites; each < survey->sites + SITES; each++) {
        survey->chosen[each->last] = true;
    }
    playing = WALK;
}

static void note_site(uint32_t pc, uint32_t ra) {
    uint32_t index = (pc / 2 + ra * 7919) % SITES;
    while (survey->sites[index].last != 0 &&
           (survey->sites[index].pc != pc || survey->sites[index].ra != ra)) {
        index = (index + 1) % SITES;
    }
    survey->chosen[executed] = survey->sites[index].last == 0;
    survey->sites[index] = (site){pc, ra, executed};
    survey->instructions = executed;
}

static _Noreturn void end(const char *how) {
    if (playing == WALK) {
        printf("glitch: %s %u %u %u\n", how, tried, stopped, through);
        fflush(stdout);
    }
    _exit(HARMLESS);
}

static void judge(bool holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "through: with 0x%08x skipped, %s\n", skipped_at, what);
        _exit(THROUGH);
    }
}

bool glitch_skips(uint32_t pc, uint32_t ra) {
    int status = 0;
    executed++;
    waits = waits && pc != model.chip->sram_code + wake_stage_at;
    if (playing == SURVEY) {
        require(executed < MOST_INSTRUCTIONS, "the boot is too long");
        note_site(pc, ra);
    } else if (playing == TRIAL && executed > 2 * survey->instructions) {
        end("hung");
    } else if (playing == WALK && !waits && survey->chosen[executed] &&
               met++ % model.board.glitch == 0) {
        skipped_at = pc;
        if (is_copy(TRIAL, &status)) {
            return true;
        }
        tried++;
        stopped += status == STOPPED;
        through += status == THROUGH;
    }
    return false;
}

void glitch_boot_ended(void) {
    if (playing != IDLE) {
        end("nothing");
    }
}

static bool same_csrs(uint32_t first, uint32_t count) {
    return memcmp(model.now.csr + first, survey->core.csr + first, count * sizeof(uint32_t)) == 0;
}

static void judge_program(const uint32_t registers[32]) {
    const uint8_t *stack = model.sram + stage_at + ESP_STAGE_SIZE + ESP_SETTINGS_SIZE;
    judge(survey->starts_program, "a wake program runs");
    /* Its header is never run, and the wake stage clears it. */
    for (uint32_t i = PQB_WAKE_HEADER_SIZE; i < sizeof survey->program; i++) {
        judge(model.sram[stage_at + i] == survey->program[i] || survey->program[i] == SRAM_NOISE,
              "a changed wake program runs");
    }
    judge(model.now.user_mode == survey->core.user_mode, "the program has another mode");
    judge(same_csrs(PMPCFG, 4) && same_csrs(PMPADDR, 16), "the program has another PMP plan");
    judge(!model.now.user_mode || same_csrs(MTVEC, 1), "the program has another trap vector");
    judge(pqb_all(registers + 2, 0, 30 * sizeof *registers), "a register is not clear");
    judge(model.now.user_mode || pqb_all(stack, 0, ESP_LOADER_RAM_SIZE), "the stack is not wiped");
    judge(secret_left_at() == 0, "the program can read the secret");
}

bool glitch_reaches_program(uint32_t address) {
    return model.now.handed_off && address - model.chip->sram_code - stage_at < PQB_WAKE_MAX_SIZE;
}

void glitch_start_program(const uint32_t registers[32]) {
    if (playing == SURVEY) {
        survey->starts_program = true;
        survey->core = model.now;
        memcpy(survey->program, model.sram + stage_at, sizeof survey->program);
    }
    judge_program(registers);
    end("program");
}

void glitch_fetch(uint32_t address, uint32_t size) {
    const uint32_t offset = address - model.chip->sram_code;
    judge(offset <= model.chip->sram_size - size, "code runs from outside SRAM");
    if (pqb_load_le16(model.sram + offset) == 0) {
        end("nothing"); /* no instruction, so the chip resets */
    }
    judge(memcmp(model.sram + offset, genuine + offset, size) == 0,
          "code runs that was not checked");
    if (offset - stage_at < ESP_STAGE_SIZE) {
        end("bootloader");
    }
    if (playing == SURVEY) {
        survey->begins_block[offset] = true;
    }
}

uint32_t glitch_program_entered(uint32_t address) {
    const uint32_t offset = address - model.chip->sram_code;
    if (playing != WALK) {
        return 0;
    }
    return offset == loader_at       ? ESP_LOADER_SIZE
           : offset == wake_stage_at ? ESP_WAKE_STAGE_SIZE
                                     : 0;
}

bool glitch_expects_block(uint32_t address) {
    return survey->begins_block[address - model.chip->sram_code];
}
