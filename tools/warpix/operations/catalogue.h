/* The operations that the command offers: the library's that make sense on files, then its own. */
#ifndef WPX_OPERATIONS_CATALOGUE_H
#define WPX_OPERATIONS_CATALOGUE_H

#include "operations/operation.h"

/* Call it once. The list lasts as long as the program. NULL if memory has run out. */
const operation *list_operations(int *count);

#endif
