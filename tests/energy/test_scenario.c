#include "host/lab/scenario.h"
#include "tests/energy/scratch.h"

static scenario loaded;

static bool load(const char *text) {
    return scenario_load(scratch_file("s.csv", text), &loaded);
}

static void assert_cycles(const char *text, const pqb_situation *wanted, size_t count) {
    if (!load(text)) {
        fail_msg("%s, of:\n%s", error_message(), text);
    }
    assert_int_equal(loaded.count, count);
    assert_memory_equal(loaded.cycles, wanted, count * sizeof *wanted);
}

static void a_file_as_people_save_it_gives_the_clean_files_cycles(void **state) {
    (void)state;
    static const pqb_situation wanted[] = {{100, PQB_THREAT_LOW, PQB_WAKE_COLD},
                                           {85, PQB_THREAT_HIGH, PQB_WAKE_WARM},
                                           {0, PQB_THREAT_ELEVATED, PQB_WAKE_COLD}};
    static const char *const files[] = {
        "battery,threat,wake\n100,low,cold\n85,high,warm\n0,elevated,cold\n",
        "battery,threat,wake\n100\n85,high\n0,elevated,cold",
        "\xEF\xBB\xBFWake,THREAT,Battery (%)\r\nCold,Low,100%\r\nWARM,High,85 "
        "%\r\ncold,elevated,0\r\n",
        "sep=;\nbattery;threat;wake\n100,0;low;cold\n85,9;high;warm\n0,5;elevated;cold\n",
        "battery,threat,wake,\n\"100,0\",low,cold,\n\"85,5%\", high ,warm,\n0,elevated,cold,\n",
        "Battery\nField trial, "
        "May\n\n,,\nbattery,threat,wake\n\n100,,\n,,\n85,high,\n0,elevated,cold\n",
        "cycle\tbattery_level\tthreat\twake\n1\t100\t\t\n2\t85\thigh\t\n3\t0\televated\tcold\n",
        "# a 5\" cell\nbattery,threat,wake,note\n100,,,battery\n85,high,,\"a,\n# "
        "b\"\n0,elevated,cold\n",
    };
    for (size_t i = 0; i < sizeof files / sizeof files[0]; i++) {
        assert_cycles(files[i], wanted, 3);
    }
}

static void in_a_single_column_a_comma_is_a_decimal_mark(void **state) {
    (void)state;
    static const pqb_situation wanted[] = {{92, PQB_THREAT_LOW, PQB_WAKE_COLD},
                                           {29, PQB_THREAT_LOW, PQB_WAKE_WARM}};
    assert_cycles("battery\n92,5\n29,99\n", wanted, 2);
    assert_cycles("battery,\n92.5,\n29,\n", wanted, 2);
}

static void a_wrong_file_is_refused_with_its_line(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"Title\n\nbattery\n100\n140\n", "s.csv:5: battery: '140' is not a percentage"},
        {"battery\n50\n#N/A\n", "s.csv:3: battery: '#N/A'"},
        {"battery\n-1\n", "s.csv:2: battery: '-1'"},
        {"battery,threat\n,low\n", "s.csv:2: battery: ''"},
        {"battery,note\n1,\"a\nb\"\nfull,\n", "s.csv:4: battery: 'full'"},
        {"battery,threat\r\n50,medium\r\n", "s.csv:2: threat: 'medium' is not low"},
        {"battery,wake\n50,hot\n", "s.csv:2: wake: 'hot' is not cold or warm"},
        {"battery,thread\n50,high\n", "s.csv:2: 'high' is in an unknown column"},
        {"battery,threat\n50,5,low\n", "s.csv:2: more cells than headings"},
        {"battery,Battery\n50,60\n", "s.csv:1: there are two 'battery' columns"},
        {"battery,note\n50,\"open\n40,\n", "s.csv:2: a quotation mark is not paired"},
        {"battery\n1\n0.85\n", "s.csv:3: no battery level is over 1"},
        {"battery (V)\n3.3\n", "s.csv: no row has the heading 'battery'"},
        {"", "s.csv: no row has the heading 'battery'"},
        {"battery\n", "s.csv: there are no cycles"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        assert_refused(load(cases[i][0]), cases[i][1]);
    }
}

static void the_cycle_after_the_limit_is_refused(void **state) {
    (void)state;
    AUTO_BUFFER text = {0};
    buffer_printf(&text, "battery\n");
    for (size_t i = 0; i < SCENARIO_MAX_CYCLES; i++) {
        buffer_printf(&text, "50\n");
    }
    assert_true(load((const char *)text.data));
    assert_int_equal(loaded.count, SCENARIO_MAX_CYCLES);
    buffer_printf(&text, "50\n");
    assert_refused(load((const char *)text.data), "s.csv:1002: more than the limit of 1000 cycles");
}

static void the_shipped_drain_is_the_papers(void **state) {
    (void)state;
    assert_true(scenario_load("drain", &loaded));
    assert_int_equal(loaded.count, 12);
    for (uint32_t i = 0; i < 12; i++) {
        assert_int_equal(loaded.cycles[i].battery, 100 - 8 * i);
        assert_int_equal(loaded.cycles[i].wake, i == 0 ? PQB_WAKE_COLD : PQB_WAKE_WARM);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_as_people_save_it_gives_the_clean_files_cycles),
        cmocka_unit_test(in_a_single_column_a_comma_is_a_decimal_mark),
        cmocka_unit_test(a_wrong_file_is_refused_with_its_line),
        cmocka_unit_test(the_cycle_after_the_limit_is_refused),
        cmocka_unit_test(the_shipped_drain_is_the_papers),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
