# What the emulated boards share: the harness through which `pqboot run` drives and watches them.
set(harness ${CMAKE_CURRENT_LIST_DIR})
set(harness_drivers ${harness}/endings.S)
set(harness_boot ${harness}/port.c ${harness}/recovery.c ${harness}/report.c)
set(harness_app ${harness}/link.c)
