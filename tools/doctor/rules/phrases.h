/* The parts of messages. A phrase lasts until the next record. */
#ifndef WPX_DOCTOR_RULES_PHRASES_H
#define WPX_DOCTOR_RULES_PHRASES_H

#include "doctor/rules/exam.h"

const char *phrase(exam *of, const char *format, ...) __attribute__((format(printf, 2, 3)));
void forget_phrases(exam *of);

/* Their text is empty if the trace does not define them. */
name site_named(const exam *of, uint64_t id);
name kernel_named(const exam *of, uint64_t id);

const char *number(exam *of, uint64_t value);                   /* 600,000 */
const char *amount(exam *of, uint64_t value, const char *unit); /* 1 row; 8 rows */
const char *dimensions(exam *of, extent size);                  /* 62x37 */
const char *geometry(exam *of, const launch_facts *launch);     /* 62x37 blocks of 16x16 */
const char *place(const exam *of, actor by);                    /* main.cu:57 */
const char *kernel_title(exam *of, uint64_t id);                /* blur<3> */
const char *who(exam *of, actor by); /* blur (main.cu:57); the copy at main.cu:61 */
const char *buffer_title(exam *of, const buffer *which); /* buffer 2 (allocated at main.cu:40) */
const char *memory_kind(const buffer *which);            /* managed memory; NULL is pageable */
/* argument 2 (float const*); the pointer at byte 8 of argument 1 (Image) */
const char *argument_title(exam *of, uint64_t kernel, const word *part);
/* The buffer's title, after its argument's if it is one. */
const char *operand_title(exam *of, const operation *by, const buffer *which);

#endif
