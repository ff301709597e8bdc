/* The log writer's field encodings. A test of a malformed event builds it from these. */
#ifndef TESTS_SUPPORT_LOG_ENCODING_H
#define TESTS_SUPPORT_LOG_ENCODING_H

#include "tests/support/log_writer.h"

/* The event clock's reading when w->now is 0. */
#define LOG_EPOCH UINT64_C(5000000000000)

/* An event byte and its time. */
void put_event(log_writer *w, unsigned code);
/* The same for an event that has no time before version 13. */
void put_once_timeless_event(log_writer *w, unsigned code);

void put_byte(log_writer *w, unsigned value);
void put_uleb(log_writer *w, uint64_t value);
void put_sleb(log_writer *w, int64_t value);
/* Passes through a signed 32-bit integer, as in Mono. */
void put_u32(log_writer *w, uint32_t value);
/* A byte from version 13 on, and a uleb before. */
void put_small(log_writer *w, unsigned value);
void put_double(log_writer *w, double value);
void put_string(log_writer *w, const char *text);
void put_pointer(log_writer *w, uint64_t address);
void put_object(log_writer *w, uint64_t address);
void put_method(log_writer *w, uint64_t address);
/* Writes the frames that are waiting for an event, if any, and forgets them. */
void put_backtrace(log_writer *w);
void drop_backtrace(log_writer *w);

#endif
