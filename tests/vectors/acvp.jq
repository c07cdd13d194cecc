# Makes records of $kind from NIST's ACVP files: a prompt and then its expected results, or else one
# internal projection.
include "records";

# Monte Carlo and gigabyte cases are left out, as are lengths that are not whole bytes.
def is_plain_hash: (.testType | IN("AFT", "VOT")) and .len % 8 == 0 and (.outLen // 0) % 8 == 0;
def is_ed25519: .curve == "ED-25519" and (.preHash | not);
def is_pure: .signatureInterface == "external" and .preHash == "pure";
def is_our_set: .parameterSet | ascii_downcase as $set | $kind | startswith($set);
def signed: {msg: .message, ctx: (.context // ""), sig: .signature};

def post_quantum:
  if $kind == "ml-dsa-44-keygen" then {seed, pk, sk}
  elif $kind == "ml-dsa-44-siggen" then
    select(is_pure) | signed + {sk, rnd: (if .deterministic then zeros(32) else .rnd end)}
  elif $kind == "ml-kem-768-keygen" then {d, z, ek, dk}
  elif $kind == "ml-kem-768-encaps" then
    select(.function == "encapsulation") | {ek, m, ct: .c, ss: .k}
  elif $kind == "ml-kem-768-decaps" then
    select(.function == "decapsulation" and .keyFormat != "seed") | {dk, ct: .c, ss: .k}
  elif $kind == "ml-kem-768-decaps-seed" then
    select(.function == "decapsulation" and .keyFormat == "seed") | {d, z, ct: .c, ss: .k}
  elif $kind == "ml-kem-768-ekcheck" then select(.function == "encapsulationKeyCheck") | {ek}
  elif $kind == "ml-kem-768-dkcheck" then select(.function == "decapsulationKeyCheck") | {dk}
  else
    # An SLH-DSA private key ends with its public key.
    select(if $kind | endswith("-internal") then .signatureInterface == "internal" else is_pure end)
    | signed + {pk: (.pk // (.sk | .[length / 2:]))}
  end;

def fields:
  if $kind | startswith("sha") then select(is_plain_hash) | {msg: .msg[:.len / 4], out: .md}
  elif $kind == "hmac-sha-256" then {key, msg, mac}
  elif $kind == "ed25519" then select(is_ed25519) | {pk: .q, msg: .message, sig: .signature}
  elif $kind == "ed25519-key" then select(is_ed25519) | {pk: .q}
  elif $kind == "x25519" then
    select(.curve == "Curve25519") | {scalar: .privateIut, u: .publicServer, out: .z}
  else select(is_our_set) | post_quantum
  end;

INDEX(inputs | cases; .tcId) as $answers
| (.mode // "" | endswith("Ver") or ($kind | endswith("check"))) as $has_verdicts
| cases | . + $answers[.tcId | tostring]
| record(fields; if $has_verdicts then .testPassed else true end)
