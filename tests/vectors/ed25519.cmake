pqb_vector_files(ed25519 ed25519-sigver ed25519-siggen)
foreach(kind ed25519 ed25519-malleated ed25519-torsion ed25519-key
        field25519 scalar25519 edwards25519-encoding edwards25519-multiply)
    pqb_differential_test(${kind})
endforeach()
