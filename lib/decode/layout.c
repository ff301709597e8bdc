#include "lib/decode/layout.h"

layout
layout_for(unsigned data_version, unsigned pointer_size)
{
    unsigned v = data_version;
    return (layout){
        .pointer_mask = pointer_size == 4 ? UINT32_MAX : UINT64_MAX,
        .old_encodings = v <= 12,
        .sample_has_type = v <= 13,
        .sample_has_thread = v >= 11,
        .sample_has_frames = v >= 6,
        .objects_name_vtables = v >= 15,
        .assembly_has_image = v >= 14,
        .image_has_guid = v >= 16,
        .clause_has_object = v >= 14,
        .monitor_action_in_code = v <= 13,
        .heap_object_has_generation = v >= 16,
        .roots_have_slots = v >= 15,
        .root_type_is_byte = v == 13,
        .root_types_are_bits = v == 14,
        .counter_attributes_are_bytes = v == 13 || v == 14,
        .code_buffer_types_start_at_one = v <= 13,
        .has_binaries = v <= 15,
        .binary_address_is_plain = v <= 13,
        .has_coverage = v >= 10 && v <= 15,
        .has_aot_id = v >= 16,
        .names_every_method = v >= 13,
        .filter_logs_catch = v >= 17,
        .profiler_threads_have_id_zero = v == 13,
        .string_size_excess = v <= 16 && pointer_size == 8 ? 8 : 0,
    };
}
