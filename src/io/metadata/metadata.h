/* What loading and saving need of metadata, whatever the format. */
#ifndef WPX_IO_METADATA_H
#define WPX_IO_METADATA_H

#include "io/common/codec.h"

/* Fills encoding->kept from the source's items, and adds to encoding->losses. */
void wpx_select_metadata(wpx_encoding *encoding);

/* From 1 to 8. A missing or damaged tag means upright, as in viewers. */
int wpx_stated_orientation(wpx_bytes items);

/* Cameras mark Adobe RGB in EXIF, and embed no profile. */
bool wpx_tags_name_a_colour_space(wpx_bytes items);

bool wpx_has_geo_tags(wpx_bytes items);
bool wpx_is_imagej(wpx_bytes items);

/* Whether there is georeferencing, or GDAL's details of the bands. */
bool wpx_has_map_tags(wpx_bytes items);

/* Rounds *nodata as a float sample would be. Returns whether a sample of `type` can have it. */
bool wpx_fit_nodata(double *nodata, wpx_type type);

/* Reads decoding->nodata into decoding->source, in the units of decoding->image. */
void wpx_read_nodata(wpx_decoding *decoding);

/* Adds the block, which starts at its TIFF header, and each of its tags to the items. */
void wpx_read_exif(wpx_decoding *decoding, wpx_bytes block);

#endif
