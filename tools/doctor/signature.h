/* The parts of a demangled C++ signature, such as "void ns::blur<3>(float const*, Size)". */
#ifndef WPX_DOCTOR_SIGNATURE_H
#define WPX_DOCTOR_SIGNATURE_H

#include <stdint.h>

typedef struct piece {
    const char *text;
    int length;
} piece;

piece function_name(const char *signature); /* ns::blur<3> */
piece bare_name(const char *signature);     /* blur */

/* Counted from 1. Empty if there is none. */
piece parameter_type(const char *signature, uint64_t ordinal);

#endif
