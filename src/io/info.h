/* The wpx_file_info that a load gives its caller. */
#ifndef WPX_IO_INFO_H
#define WPX_IO_INFO_H

#include "io/common/record.h"

/* Makes *info of a source and its items, in the memory of `items`, which is then empty. */
wpx_status wpx_make_info(const wpx_source *source, wpx_buffer *items, wpx_file_info **info);

#endif
