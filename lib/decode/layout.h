/* What differs between data versions. Nothing else compares a version. */
#ifndef DECODE_LAYOUT_H
#define DECODE_LAYOUT_H

#include <stdbool.h>
#include <stdint.h>

enum { OLDEST_DATA_VERSION = 4, NEWEST_DATA_VERSION = 17 };

/* Windows' clock is a counter times 10^9, in signed 64 bits, over the counter's frequency. It wraps
 * every 2^64 / frequency ns. These are for frequencies of 9 GHz and 92 kHz. */
#define SHORTEST_HALF_PERIOD INT64_C(1000000000)
#define LONGEST_HALF_PERIOD INT64_C(100000000000000)

typedef struct {
    uint64_t pointer_mask;
    uint64_t origin; /* the clock's reading at our time 0 */

    /* Before version 13: heap, sample, counter and coverage events have no time, metadata has
     * flags, small fields are LEB128, and a backtrace has flags and plain pointers. */
    bool old_encodings;
    bool sample_has_type, sample_has_thread, sample_has_frames;
    bool objects_name_vtables;
    bool assembly_has_image, image_has_guid;
    bool clause_has_object;
    bool monitor_action_in_code;
    bool heap_object_has_generation;
    bool roots_have_slots, root_type_is_byte, root_types_are_bits;
    bool counter_attributes_are_bytes;
    bool code_buffer_types_start_at_one;
    bool has_binaries, binary_address_is_plain;
    bool has_coverage, has_aot_id;

    /* What the runtimes that write this version do. */
    bool names_every_method;
    bool filter_logs_catch; /* else a filter is logged only when it has accepted, in place of a
                               catch */
    bool profiler_threads_have_id_zero;
    uint32_t string_size_excess; /* a string's logged size can be this much too large */
    uint32_t timer_overhead;     /* from the header: the ns that reading the clock took */
} layout;

layout layout_for(unsigned data_version, unsigned pointer_size);

#endif
