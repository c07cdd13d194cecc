foreach(kind sha3-256 sha3-512 chacha20 chacha20-poly1305 x25519 x25519-iterated
        ml-kem-768-encaps ml-kem-768-ekcheck x-wing hpke-kem-647a hpke-setup)
    pqb_vector_files(${kind} ${kind})
endforeach()
