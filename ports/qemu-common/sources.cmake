# What the emulated boards share: the harness through which `pqboot run` drives and watches them.
set(harness ${CMAKE_CURRENT_LIST_DIR})
set(harness_drivers ${harness}/endings.S)
set(harness_boot ${harness}/board.c ${harness}/port.c)
set(harness_recovery ${harness}/recovery.c)
set(harness_app ${harness}/link.c)
