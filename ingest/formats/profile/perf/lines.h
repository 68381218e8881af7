/* The two kinds of line that `perf script` prints. Which fields they hold depends on its version
 * and on -F. */
#pragma once

#include "model/identity.h"

/* COMM [PID/]TID [[CPU]] SECONDS.FRACTION: [PERIOD] EVENT: [ARGUMENTS or FRAME] */
typedef struct {
    Str who; /* the command and its ids, as printed */
    Str event;
    Str rest;
    int64_t time;   /* nanoseconds, or NO_TIME */
    int64_t period; /* -1 when not printed */
} PerfHeader;

/* False unless the line has a timestamp, or a thread id and an event. `*header` is filled either
 * way, since a line above frames is a header whatever it holds. */
bool perf_parse_header(Str line, PerfHeader *header);

typedef struct {
    Str command, pid, tid; /* each may be empty */
} PerfThread;

PerfThread perf_parse_thread(Str who);

/* ADDRESS SYMBOL[+0xOFFSET] [(MODULE)], and under -F +srcline a second line FILE:LINE */
typedef struct {
    Str address, symbol, module, source;
    uint32_t line;
    bool inlined;
} PerfFrame;

/* True when the line starts with an address, after any indent. */
bool perf_is_frame(Str line);

/* Once pasting has removed the indentation, only its shape tells a frame, or the source line below
 * it ("shop.c:34", "libc.so.6[2724a]"), from other text. */
bool perf_is_unindented_frame(Str line);
bool perf_is_unindented_source(Str line);

PerfFrame perf_parse_frame(Str line, Str source_line);

/* The frame that ends the header of a sample recorded without -g; empty if there is none. */
Str perf_header_frame(const PerfHeader *header);

/* Whether an address is where the kernel lives. That is all that it tells of a frame. */
bool perf_is_high_address(Str address);

FrameInfo perf_frame_info(const PerfFrame *frame);
