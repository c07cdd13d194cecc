/* Saving keys, killed outright before each step that makes something durable or visible. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <ftw.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "host/base/error.h"
#include "host/base/file.h"
#include "host/image/keys/key_folder.h"

enum {
    SAVED = 1 << KEY_ED25519 | 1 << KEY_SERVER_X25519,
    FILES = 4,
};

static key_set keys;
static unsigned steps_left; /* 0 for no kill */
static bool power_cut;      /* the watcher dies too */
static pid_t watcher;
static size_t entries;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
int __wrap_fsync(int file);
int __wrap_setpgid(pid_t process, pid_t group);
int __real_setpgid(pid_t process, pid_t group);
int __wrap_renameat2(int old_folder, const char *from, int folder, const char *to, unsigned flags);
int __real_renameat2(int old_folder, const char *from, int folder, const char *to, unsigned flags);

static void step(void) {
    if (watcher > 0 && steps_left > 0 && --steps_left == 0) {
        if (power_cut) {
            kill(watcher, SIGKILL);
        }
        kill(-getpid(), SIGKILL); /* the whole job, which this process leads */
    }
}

int __wrap_fsync(int file) {
    (void)file;
    step();
    return 0;
}

int __wrap_setpgid(pid_t process, pid_t group) {
    watcher = process;
    return __real_setpgid(process, group);
}

int __wrap_renameat2(int old_folder, const char *from, int folder, const char *to, unsigned flags) {
    step();
    return __real_renameat2(old_folder, from, folder, to, flags);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* Whether the saving process was killed. It returns when the watcher has ended too. */
static bool save_killed_at(const char *folder, unsigned step_number) {
    const pid_t child = fork();
    if (child == 0) {
        steps_left = step_number;
        _exit(setpgid(0, 0) == 0 && key_folder_save(folder, &keys, NULL) ? 0 : 1);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    while (wait(NULL) > 0) {
    }
    assert_true(status == 0 || WIFSIGNALED(status));
    return status != 0;
}

static int count(const char *path, const struct stat *status, int type) {
    (void)path, (void)status, (void)type;
    entries++;
    return 0;
}

static size_t entries_under(const char *folder) {
    entries = 0;
    assert_int_equal(ftw(folder, count, 4), 0);
    return entries - 1;
}

static void kill_everywhere(bool folder_exists) {
    bool killed = true;
    unsigned step_number = 0;
    while (killed) {
        AUTO_FOLDER parent = folder_temporary();
        AUTO_TEXT folder = text_format("%s/keys", parent);
        assert_true(!folder_exists || folder_make(folder));
        const size_t before = entries_under(parent);
        killed = save_killed_at(folder, ++step_number);
        const size_t left = entries_under(parent);
        assert_true(power_cut || left == before || left == 1 + FILES);

        /* A second try succeeds, or finds the whole set. Either way nothing else is left. */
        (void)key_folder_save(folder, &keys, NULL);
        error_clear();
        AUTO_KEY_SET loaded = {0};
        assert_true(key_folder_load_private(folder, SAVED, (passphrase_source){0}, &loaded));
        assert_int_equal(entries_under(parent), 1 + FILES);
    }
    assert_true(step_number > 2 * FILES);
}

static void a_kill_leaves_all_of_the_keys_or_nothing(void **state) {
    (void)state;
    power_cut = false;
    kill_everywhere(false);
    kill_everywhere(true);
}

static void a_power_cut_does_not_block_a_second_try(void **state) {
    (void)state;
    power_cut = true;
    kill_everywhere(false);
    kill_everywhere(true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kill_leaves_all_of_the_keys_or_nothing),
        cmocka_unit_test(a_power_cut_does_not_block_a_second_try),
    };
    if (prctl(PR_SET_CHILD_SUBREAPER, 1) != 0 ||
        !key_set_generate(&keys, SAVED, PQB_SLHDSA_128S, PQB_MLDSA_44)) {
        return 1;
    }
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    key_set_free(&keys);
    return failed;
}
