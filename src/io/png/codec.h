/* Reads and writes PNG. */
#ifndef WPX_IO_PNG_CODEC_H
#define WPX_IO_PNG_CODEC_H

#include "io/common/codec.h"

wpx_page_finder wpx_find_png_pages;
wpx_decoder wpx_decode_png;
wpx_encoder wpx_encode_png;

#endif
