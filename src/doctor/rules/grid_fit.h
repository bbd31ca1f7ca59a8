#ifndef WPX_DOCTOR_RULES_GRID_FIT_H
#define WPX_DOCTOR_RULES_GRID_FIT_H

#include "doctor/rules/exam.h"

/* Looks for an image whose written part ends just where the grid does. `missing` is left empty,
 * and the fault is GRID_FITS if there is none. */
shortfall find_shortfall(const operation *launch, const access *used, bool uses_y);

/* The pixels that one thread each would reach. */
extent covered_by(const launch_facts *launch, const image_shape *shape);

/* The image that the launch's sizes say fills the buffer; all 0 if there is none. */
image_shape stated_shape(const operation *launch, const buffer *which);

#endif
