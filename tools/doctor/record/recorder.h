/* The recorder: a library that CUDA loads into the examined program, to write its trace. Callbacks
 * may call no CUDA function but the Sanitizer API's own, so all else is learnt by watching. */
#ifndef WPX_DOCTOR_RECORD_RECORDER_H
#define WPX_DOCTOR_RECORD_RECORDER_H

#include <sanitizer.h>

#include "doctor/heap.h"
#include "doctor/trace/record.h"

#define HANDLE(pointer) ((uint64_t)(uintptr_t)(pointer))

/* inject.c */
void emit(const record *next);
/* Says, once for each text, that something went unseen. The text is a literal. */
void emit_limit(record limit);

/* calls.c. Threads take turns, one outermost API call at a time. */
typedef struct api_call {
    const char *name; /* "" outside any call */
    uint64_t site;
    record asked; /* what the parameters say, for a copy, a fill, an allocation or a launch */
    bool is_plain_copy;
    const char *symbol;
    void **arguments;
    const uint8_t *packed_arguments;
} api_call;

void on_api(const Sanitizer_CallbackData *data);
/* For a callback, which may hold a lock that the turn's owner is waiting for. So it can fail. */
bool try_turn(void);
void end_turn(void);
api_call *this_call(void);
uint64_t this_site(void);

/* parameters.c */
void read_parameters(api_call *call, const Sanitizer_CallbackData *data);
void record_success(const Sanitizer_CallbackData *data);
uint64_t gpu_architecture(void);

/* sites.c. Defines the calling stack in the trace if it is new, and returns its id. */
uint64_t site_of_caller(void);
const char *path_of_caller(void);

/* transfers.c */
void on_copy(const Sanitizer_MemcpyData *data);
void on_fill(const Sanitizer_MemsetData *data);
/* Forgets a copy's stated direction unless both of its ends are memory of a known kind. */
void vet_direction(record *copy);
record fill_record(const Sanitizer_MemsetData *data);
void emit_copy(record copy, bool is_async);

/* launches.c */
void on_launch(Sanitizer_CallbackId id, const Sanitizer_LaunchData *data);
void on_graph(Sanitizer_CallbackId id, const void *data);
/* Returns false unless a graph is being launched. */
bool add_to_graph(record transfer);

/* host_memory.c. Whether the CPU can read there. */
bool is_host_memory(uint64_t address);

#endif
