#include "host/cli/print/appraisal.h"

#include "host/base/names.h"
#include "host/cli/output.h"
#include "lib/crypto/bytes.h"

static json_t *digest_or_null(const uint8_t digest[32]) {
    return pqb_all(digest, 0, 32) ? json_null() : json_hex(digest, 32);
}

static json_t *describe_pmp(const pqb_pmp_registers *pmp) {
    json_t *entries = json_array();
    for (uint32_t i = 0; i < pmp->count; i++) {
        json_array_append_new(entries, json_pack("{si sI}", "config", pmp->config[i], "address",
                                                 (json_int_t)pmp->address[i]));
    }
    return entries;
}

static json_t *describe_rejection(const pqb_claims *claims) {
    if (claims->rejection.reason == PQB_NO_FAILURE) {
        return json_null();
    }
    return json_pack("{so ss? sb sI}", "label", json_hex(claims->rejection.label, PQB_LABEL_SIZE),
                     "reason", reason_name(claims->rejection.reason), "reverted",
                     claims->rejection.reverted, "count", (json_int_t)claims->rejection.count);
}

static json_t *describe_faults(const pqb_claimed_faults *faults) {
    AUTO_TEXT address = text_format("0x%08x", faults->address);
    return faults->count == 0 ? json_null()
                              : json_pack("{sI ss ss}", "count", (json_int_t)faults->count, "cause",
                                          fault_cause_name(faults->cause), "address", address);
}

static json_t *describe_claims(const pqb_claims *claims) {
    /* clang-format off */
    return json_pack("{so so ss ss so sb sI sI so sI sb ss sb ss? so so ss? ss ss sI sb s[III] so sb ss so}",
        "id", json_hex(claims->id, sizeof claims->id),
        "nonce", json_hex(claims->nonce.bytes, claims->nonce.size),
        "version", version_name(claims->version).text,
        "handoff", handoff_name(claims->handoff),
        "image", json_hex(claims->image, sizeof claims->image),
        "fresh", claims->measure == PQB_MEASURE_FRESH,
        "image_counter", (json_int_t)claims->image_counter,
        "counter", (json_int_t)claims->counter,
        "bundle", json_hex(claims->bundle, sizeof claims->bundle),
        "epoch", (json_int_t)claims->epoch,
        "spare_root", claims->spare_root,
        "bootloader", version_name(pqb_claims_bootloader(claims)).text,
        "trial", claims->trial,
        "last_failure", reason_name(claims->last_failure),
        "reverted", digest_or_null(claims->reverted),
        "pmp", describe_pmp(&claims->pmp),
        "mode", mode_name(claims->mode),
        "threat", threat_name(claims->threat),
        "stored_threat", threat_name(claims->stored_threat),
        "battery_band", (json_int_t)claims->battery,
        "raised", claims->raised,
        "sequence", (json_int_t)claims->sequence.era, (json_int_t)claims->sequence.batch,
            (json_int_t)claims->sequence.index,
        "rejection", describe_rejection(claims),
        "development", claims->development,
        "ratchet", ratchet_name(pqb_claims_ratchet(claims)),
        "faults", describe_faults(&claims->faults));
    /* clang-format on */
}

/* The same keys as describe_claims. */
static json_t *describe_nothing(void) {
    json_t *object = describe_claims(&(pqb_claims){0});
    for (void *at = json_object_iter(object); at != NULL; at = json_object_iter_next(object, at)) {
        json_object_iter_set_new(object, at, json_null());
    }
    return object;
}

static void print_claims(const pqb_claims *claims) {
    AUTO_TEXT id = text_hex(claims->id, sizeof claims->id);
    AUTO_TEXT nonce = text_hex(claims->nonce.bytes, claims->nonce.size);
    AUTO_TEXT image = text_hex(claims->image, sizeof claims->image);
    AUTO_TEXT bundle = text_hex(claims->bundle, sizeof claims->bundle);
    const char *mode = mode_name(claims->mode);
    const char *failure = reason_explanation(claims->last_failure);
    output_text("  device     %s, bootloader %s\n", id,
                version_name(pqb_claims_bootloader(claims)).text);
    if (claims->development) {
        output_text("  caution    a development device, whose secret is not protected\n");
    }
    if (pqb_claims_ratchet(claims) != PQB_RATCHET_KEPT) {
        output_text("  caution    %s, so its secret would open its past check-ins\n",
                    pqb_claims_ratchet(claims) == PQB_RATCHET_LOST ? "its ratchet is lost"
                                                                   : "it has no ratchet");
    }
    output_text("  nonce      %s\n", nonce);
    output_text("  version    %s, counter %u%s\n", version_name(claims->version).text,
                claims->image_counter, claims->trial ? ", on trial" : "");
    output_text("  image      %s (%s)\n", image,
                claims->measure == PQB_MEASURE_FRESH ? "hashed afresh" : "as checked at boot");
    output_text("  bundle     %s (epoch %u)\n", bundle, claims->epoch);
    output_text("  hand-off   %s, %u PMP entries\n", handoff_name(claims->handoff),
                claims->pmp.count);
    output_text("  boot       %s, threat %s, battery at least %u %%\n",
                mode != NULL ? mode : "admission", threat_name(claims->threat), claims->battery);
    if (failure != NULL) {
        output_text("  failure    %s\n", failure);
    }
    if (claims->faults.count != 0) {
        output_text("  faults     %u in a row; the last at 0x%08x: %s\n", claims->faults.count,
                    claims->faults.address, fault_cause_explanation(claims->faults.cause));
    }
}

static void print_json(json_t *claims, const char *reason, json_t *failed) {
    json_t *object =
        json_pack("{sb ss? so so}", "trusted", reason == NULL, "reason", reason, "failed", failed,
                  "error", json_text(reason != NULL ? error_message() : NULL));
    json_object_update_new(object, claims);
    output_json(object);
}

bool print_appraisal(const char *name, const pqb_claims *claims, unsigned failed) {
    const bool is_signed = (failed & (1U << CHECK_FORMAT | 1U << CHECK_SIGNATURE)) == 0;
    json_t *names = json_array();
    AUTO_BUFFER causes = {0};
    for (unsigned rest = failed; rest != 0; rest &= rest - 1) {
        json_array_append_new(names, json_string(appraisal_reason(rest)));
        buffer_printf(&causes, "%s%s (%s)", rest != failed ? "; " : "", appraisal_explanation(rest),
                      appraisal_reason(rest));
    }
    if (failed != 0) {
        FAIL(ERROR_REFUSED, "%s: not trusted: %s", name, (const char *)causes.data);
    }
    if (is_signed) {
        output_text("%s: %s\n", name, failed == 0 ? "trusted" : "NOT trusted");
        print_claims(claims);
    }
    print_json(is_signed ? describe_claims(claims) : describe_nothing(), appraisal_reason(failed),
               names);
    return failed == 0;
}

void print_no_evidence(void) {
    print_json(describe_nothing(), "no-evidence", json_array());
}
