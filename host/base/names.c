#include "host/base/names.h"

#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

#include "lib/format/claims.h"
#include "lib/policy/policy.h"
#include "pqboot/status.h"

static const char *const modes[PQB_MODE_COUNT] = {"sealed", "classical", "hybrid", "pqc"};
static const char *const threats[PQB_THREAT_COUNT] = {"low", "elevated", "high"};
static const char *const causes[PQB_CAUSE_COUNT] = {"power-on", "wake",     "software",
                                                    "mailbox",  "watchdog", "fault"};

static const char *const updates[PQB_UPDATE_COUNT] = {
    NULL, "postponed", "dropped", "installed", "confirmed", "reverted", "fell-back"};

typedef struct {
    const char *name;
    const char *explanation;
} term;

static const term whys[PQB_WHY_COUNT] = {
    [PQB_WHY_BATTERY] = {"battery", "the policy's band for this battery level"},
    [PQB_WHY_THREAT] = {"threat", "the threat level asks for it"},
    [PQB_WHY_HYSTERESIS] = {"hysteresis", "the battery is still near its last band"},
    [PQB_WHY_AUDIT] = {"audit", "an audit is due"},
    [PQB_WHY_BUDGET] = {"budget", "the strongest mode that the energy budget allows"},
    [PQB_WHY_OVERDRAFT] = {"overdraft", "the policy's floor, though it exceeds the energy budget"},
    [PQB_WHY_TICKET] = {"ticket", "only the wake program was checked, and nothing else can run"},
};

/* An exception's codes are those of the RISC-V privileged specification. */
static term fault_term(unsigned cause) {
    static const term exceptions[] = {
        {"fetch-misaligned", "misaligned jump"},        {"fetch-access", "cannot run code"},
        {"illegal-instruction", "illegal instruction"}, {"breakpoint", "ebreak"},
        {"load-misaligned", "misaligned load"},         {"load-access", "cannot load"},
        {"store-misaligned", "misaligned store"},       {"store-access", "cannot store"},
        [8] = {"ecall", "ecall with no handler"},       [11] = {"ecall", "ecall with no handler"},
    };
    switch (cause) {
    case PQB_FAULT_CALL:
        return (term){"call", "the application gave up, by pqb_app_fault or abort"};
    case PQB_FAULT_INTERRUPT:
        return (term){"interrupt", "interrupt with no handler"};
    case PQB_FAULT_WATCHDOG:
        return (term){"watchdog", "the watchdog ran out"};
    case PQB_FAULT_UNKNOWN:
        return (term){"unknown", "the firmware left no note of its cause"};
    default:
        return cause < sizeof exceptions / sizeof *exceptions && exceptions[cause].name != NULL
                   ? exceptions[cause]
                   : (term){"exception", "exception"};
    }
}

static term reason_term(unsigned reason) {
    switch (reason) {
#define REASON_CASE(symbol, number, name, explanation)                                             \
    case number:                                                                                   \
        return (term){name, explanation};
        PQB_REASONS(REASON_CASE)
#undef REASON_CASE
    default:
        return (term){NULL, NULL};
    }
}

const char *ratchet_name(unsigned state) {
    static const char *const names[PQB_RATCHET_BITS] = {"none", "kept", "lost"};
    return state < PQB_RATCHET_BITS ? names[state] : NULL;
}

const char *mode_name(unsigned mode) {
    return mode < PQB_MODE_COUNT ? modes[mode] : NULL;
}

const char *threat_name(unsigned threat) {
    return threat < PQB_THREAT_COUNT ? threats[threat] : NULL;
}

const char *cause_name(unsigned cause) {
    return cause < PQB_CAUSE_COUNT ? causes[cause] : NULL;
}

const char *fault_cause_name(unsigned cause) {
    return fault_term(cause).name;
}

const char *fault_cause_explanation(unsigned cause) {
    return fault_term(cause).explanation;
}

const char *update_name(unsigned event) {
    return event < PQB_UPDATE_COUNT ? updates[event] : NULL;
}

const char *why_name(unsigned why) {
    return why < PQB_WHY_COUNT ? whys[why].name : NULL;
}

const char *why_explanation(unsigned why) {
    return why < PQB_WHY_COUNT ? whys[why].explanation : NULL;
}

const char *reason_name(unsigned reason) {
    return reason_term(reason).name;
}

const char *reason_explanation(unsigned reason) {
    return reason_term(reason).explanation;
}

/* The index of `name`, or `count`. */
static unsigned find(const char *name, const char *const *names, unsigned count) {
    unsigned index = 0;
    while (index < count && strcasecmp(name, names[index]) != 0) {
        index++;
    }
    return index;
}

bool mode_parse(const char *name, pqb_mode *mode) {
    *mode = (pqb_mode)find(name, modes, PQB_MODE_COUNT);
    return *mode != PQB_MODE_COUNT;
}

bool threat_parse(const char *name, pqb_threat *threat) {
    *threat = (pqb_threat)find(name, threats, PQB_THREAT_COUNT);
    return *threat != PQB_THREAT_COUNT;
}

version_text version_name(pqb_version version) {
    version_text result;
    snprintf(result.text, sizeof result.text, "%u.%u.%u+%" PRIu32, version.major, version.minor,
             version.revision, version.build);
    return result;
}
