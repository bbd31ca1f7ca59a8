/* A warp's further sources, which are grey pictures of positions. */
#ifndef WPX_OPERATIONS_MAPS_H
#define WPX_OPERATIONS_MAPS_H

#include "operations/operation.h"

/* Reads the step's map files as floats, if it has any, or reports why not. */
bool load_maps(pipeline_step *step);

#endif
