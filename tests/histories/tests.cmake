include(tests/sim/targets.cmake)

# Without the sanitizers, for speed: tests/fleet runs the same server code with them.
pqb_sim_long_test(test_histories test_histories.c ending.c files.c ledger.c link.c member.c
    operator.c promises.c rollouts.c world.c ../attest/fixture.c
    ../../client/checkin.c ../../client/download.c
    ../../client/download_patched.c ../../client/patch_stream.c
    ../../client/pending.c ../../client/flash.c ../../client/http.c ../../client/short.c)
pqb_sim_memoise(test_histories)
foreach(function key_verifies pqb_mldsa44_prepare pqb_mldsa44_sign pqb_hpke_setup pqb_hpke_encrypt
        pqb_hpke_export pqb_pending_cancel_other patch_make_for_images)
    target_link_options(test_histories PRIVATE LINKER:--wrap=${function})
endforeach()
