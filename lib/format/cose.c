#include "lib/format/cose.h"

void pqb_cose_write_signed_part(pqb_cbor_writer *writer, const pqb_cose_sign1 *message) {
    pqb_cbor_put_array(writer, 4);
    pqb_cbor_put_text(writer, "Signature1");
    pqb_cbor_put_bytes(writer, message->header, message->header_size);
    pqb_cbor_put_head(writer, PQB_CBOR_BYTES, 0);
    pqb_cbor_put_bytes(writer, message->payload, message->payload_size);
}

void pqb_cose_write(pqb_cbor_writer *writer, const pqb_cose_sign1 *message) {
    pqb_cbor_put_tag(writer, PQB_COSE_TAG_SIGN1);
    pqb_cbor_put_array(writer, 4);
    pqb_cbor_put_bytes(writer, message->header, message->header_size);
    pqb_cbor_put_map(writer, 0);
    pqb_cbor_put_bytes(writer, message->payload, message->payload_size);
    pqb_cbor_put_bytes(writer, message->signature, message->signature_size);
}
