/* The caller may round upwards or flush denormals, which would change our bytes. */
#ifndef WPX_BASE_FLOAT_MODE_H
#define WPX_BASE_FLOAT_MODE_H

#include <fenv.h>

/* Returns the mode to give to fesetmode afterwards. */
static inline femode_t wpx_use_default_float_mode(void) {
    femode_t callers;
    fegetmode(&callers);
    fesetmode(FE_DFL_MODE);
    return callers;
}

#endif
