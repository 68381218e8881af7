#include "model/samples.h"

#include "base/varint.h"

/* A packed sample is a byte with a bit for each field that differs from the last sample's, and then
 * those differences. */
#define FIELDS 5

typedef struct {
    uint64_t of[FIELDS];
} Fields;

static Fields fields_of(const Sample *sample)
{
    return (Fields){{sample->stack, sample->labels, (uint64_t)sample->time,
                     (uint64_t)sample->weight, (uint64_t)sample->count}};
}

static Buf packed_from(const Sample *samples, size_t count)
{
    Buf packed = {0};
    Fields last = {{0}};
    for (size_t row = 0; row < count; row++) {
        Fields fields = fields_of(&samples[row]);
        unsigned changed = 0;
        for (unsigned i = 0; i < FIELDS; i++)
            changed |= (unsigned)(fields.of[i] != last.of[i]) << i;
        buf_add_char(&packed, (char)changed);
        for (unsigned i = 0; i < FIELDS; i++)
            if (changed >> i & 1)
                varint_add_signed(&packed, (int64_t)(fields.of[i] - last.of[i]));
        last = fields;
    }
    vec_trim(&packed);
    return packed;
}

/* Turns `sample` into the one that follows it. */
static inline void take_sample(Str *packed, Sample *sample)
{
    unsigned changed = (unsigned char)packed->ptr[0];
    Fields fields = fields_of(sample);
    *packed = str_from(*packed, 1);
#pragma GCC unroll 5
    for (unsigned i = 0; i < FIELDS; i++) {
        int64_t difference;
        if (changed >> i & 1 && varint_take_signed(packed, &difference))
            fields.of[i] += (uint64_t)difference;
    }
    *sample = (Sample){(uint32_t)fields.of[0], (uint32_t)fields.of[1], (int64_t)fields.of[2],
                       (int64_t)fields.of[3], (int64_t)fields.of[4]};
}

const Sample *samples_next_(const Sample *sample)
{
    SampleCursor *cursor = (SampleCursor *)sample;
    const Metric *metric = cursor->metric;
    if (cursor->row == metric->samples.len)
        return NULL;
    if (metric->packed) {
        Str rest = str_from(buf_str(metric->packed), cursor->byte);
        take_sample(&rest, &cursor->sample);
        cursor->byte = metric->packed->len - rest.len;
    } else {
        cursor->sample = metric->samples.at[cursor->row];
    }
    cursor->row++;
    return sample;
}

const Sample *samples_array(const Metric *metric, SampleRows *scratch)
{
    if (!metric->packed)
        return metric->samples.at;
    scratch->len = 0;
    vec_reserve(scratch, metric->samples.len);
    Sample sample = {0};
    for (Str rest = buf_str(metric->packed); rest.len > 0; scratch->at[scratch->len++] = sample)
        take_sample(&rest, &sample);
    return scratch->at;
}

void samples_pack(Metric *metric)
{
    if (metric->packed)
        return;
    metric->packed = mem_new(Buf, 1);
    *metric->packed = packed_from(metric->samples.at, metric->samples.len);
    free(metric->samples.at);
    metric->samples = (SampleRows){.len = metric->samples.len};
}

void samples_unpack(Metric *metric)
{
    if (!metric->packed)
        return;
    SampleRows samples = {0};
    samples_array(metric, &samples);
    samples_free(metric);
    metric->samples = samples;
}

void samples_edit(Metric *metric, void (*edit)(Sample *sample, void *context), void *context)
{
    SampleRows scratch = {0};
    samples_array(metric, &scratch);
    vec_each (sample, metric->packed ? &scratch : &metric->samples)
        edit(sample, context);
    if (metric->packed) {
        vec_free(metric->packed);
        *metric->packed = packed_from(scratch.at, scratch.len);
    }
    vec_free(&scratch);
}

void samples_free(Metric *metric)
{
    if (metric->packed)
        vec_free(metric->packed);
    free(metric->packed);
    metric->packed = NULL;
    vec_free(&metric->samples);
}
