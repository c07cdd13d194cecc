/* pqb_monitor_call, for applications. See pqboot/monitor.h. */
    .section .text.pqb_monitor_call, "ax"
    .globl pqb_monitor_call
pqb_monitor_call:
    ecall
    .word 0x50514037 /* PQB_CALL_MARK */
    ret
