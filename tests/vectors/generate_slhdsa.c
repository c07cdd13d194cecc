/* One signature of each set, since signing is slow, then changes to each of its inputs. */
#include "host/lab/bench/sample.h"
#include "tests/vectors/generator.h"

static void print_record(const bench_sample *sample, size_t context_size, bool pass) {
    generator_field("pk", sample->key.data, sample->key.size);
    generator_field("ctx", sample->message.data, context_size);
    generator_field("msg", sample->message.data + context_size,
                    sample->message.size - context_size);
    generator_field("sig", sample->answer.data, sample->answer.size);
    generator_result(pass);
}

static void print_changed(bench_sample *sample, buffer *part, size_t offset) {
    const uint8_t bit = (uint8_t)(1U << generator_below(8));
    part->data[offset] ^= bit;
    print_record(sample, 0, false);
    part->data[offset] ^= bit;
}

static void generate(int algorithm) {
    bench_sample sample = {0};
    generator_require(sample_make((bench_algorithm)algorithm, 1, 301, &sample));
    print_record(&sample, 0, true);
    /* The start of the message is not a context, even where its length wraps to 0 in one byte. */
    print_record(&sample, 1, false);
    print_record(&sample, 256, false);

    buffer *parts[] = {&sample.key, &sample.message, &sample.answer};
    for (size_t i = 0; i < 3; i++) {
        print_changed(&sample, parts[i], 0);
        print_changed(&sample, parts[i], generator_below((uint32_t)parts[i]->size));
        print_changed(&sample, parts[i], parts[i]->size - 1);
    }
    buffer_extend(&sample.answer, 0, 1);
    print_record(&sample, 0, false);
    sample.answer.size -= 2;
    print_record(&sample, 0, false);
    sample_free(&sample);
}

VECTOR_GENERATOR(slh_128s, "slh-dsa-sha2-128s", generate, BENCH_SLHDSA128S)
VECTOR_GENERATOR(slh_256s, "slh-dsa-sha2-256s", generate, BENCH_SLHDSA256S)
