#ifndef PQBOOT_RTOS_SAMPLE_H
#define PQBOOT_RTOS_SAMPLE_H

/* What the sample needs of its RTOS. */
typedef struct {
    void (*say)(const char *what, const char *detail);
    void (*pause)(void);
    void (*reboot)(void);
} sample_system;

/* Ends by restarting the device, or by powering it off. */
void sample_run(const sample_system *system);

#endif
