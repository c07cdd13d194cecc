# Makes records of $kind from one of Wycheproof's files. Where a call takes a nonce, a signature, a
# seed or a ciphertext of one size only, cases of another size cannot be put to it, and are left out.
include "records";

def valid: select(.result == "valid");
def sized(field; bytes): select((field | length) == 2 * bytes);
def seeds: {d: .seed[:64], z: .seed[64:]};
def signed: {msg, ctx: (.ctx // ""), sig};
# A case that gives only mu is for an interface that the device does not have.
def signing: valid | select(has("msg")) | signed + {rnd: (.rnd // zeros(32))};

def fields:
  {"ml-dsa-44": 2420, "ml-dsa-65": 3309, "ml-dsa-87": 4627}[$kind] as $signature_size
  | if $signature_size then sized(.sig; $signature_size) | signed + {pk: .publicKey}
  elif $kind == "ml-dsa-44-siggen" then signing + {sk: .privateKey}
  elif $kind == "ml-dsa-44-sign" then signing + {seed: .privateSeed, pk: .publicKey}
  elif $kind == "ml-kem-768-keygen" then seeds + {ek, dk}
  elif $kind == "ml-kem-768-encaps" then valid | {ek, m, ct: .c, ss: .K}
  elif $kind == "ml-kem-768-ekcheck" then {ek}
  elif $kind == "ml-kem-768-dkcheck" then sized(.c; 1088) | {dk}
  elif $kind == "ml-kem-768-decaps" then valid | {dk, ct: .c, ss: .K}
  elif $kind == "ml-kem-768-decaps-seed" then valid | seeds + {ct: .c, ss: .K}
  elif $kind == "ed25519" then sized(.sig; 64) | {pk: .publicKey.pk, msg, sig}
  elif $kind == "x25519" then {scalar: .private, u: .public, out: .shared}
  elif $kind == "hmac-sha-256" then {key, msg, mac: .tag}
  elif $kind == "hkdf-sha-256" then
    {ikm, salt, info, okm: (if .result == "valid" then .okm else zeros(.size) end)}
  elif $kind == "chacha20" then valid | {key, nonce: .iv, counter: "00000001", pt: .msg, ct}
  elif $kind == "chacha20-poly1305" then sized(.iv; 12) | {key, nonce: .iv, aad, pt: .msg, ct, tag}
  else error("nothing makes records of \($kind)")
  end;

# X25519 takes every key that Wycheproof calls acceptable, unless the shared secret is zero.
def passes:
  if $kind == "x25519" and .result == "acceptable" then .shared != zeros(32)
  else {valid: true, invalid: false}[.result]
  end;

cases | record(fields; passes)
