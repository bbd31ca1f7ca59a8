/* Reads and writes TIFF. */
#ifndef WPX_IO_TIFF_CODEC_H
#define WPX_IO_TIFF_CODEC_H

#include "io/common/codec.h"

wpx_page_finder wpx_find_tiff_pages;
wpx_decoder wpx_decode_tiff;
wpx_encoder wpx_encode_tiff;

#endif
