foreach(kind sha3-256 sha3-512 chacha20 chacha20-poly1305 x25519 x25519-iterated
        ml-kem-768-encaps ml-kem-768-ekcheck x-wing hpke-kem-647a hpke-setup)
    pqb_vector_files(${kind} ${kind})
endforeach()
foreach(kind sha3-256 sha3-512 chacha20 chacha20-poly1305 field25519-ladder x25519
        ml-kem-768-encaps ml-kem-768-ekcheck hpke-sender)
    pqb_differential_test(${kind})
endforeach()

# The server's side needs OpenSSL, so it runs on the host alone.
target_sources(vector_runner PRIVATE tests/kem/check_recipient.c tests/kem/keys.c)
target_sources(vector_generator PRIVATE tests/kem/keys.c)
foreach(file ml-kem-768-keygen ml-kem-768-dkcheck ml-kem-768-decaps ml-kem-768-decaps-seed x-wing
        hpke-kem-647a hpke-setup hpke-open hpke-export hkdf-sha-256 chacha20-poly1305)
    add_test(NAME vectors.${file}.recipient
        COMMAND bash ${CMAKE_CURRENT_LIST_DIR}/run host recipient-${file} ${file}.txt)
    pqb_test_properties(vectors.${file}.recipient)
endforeach()
