/* Reads and writes JPEG. */
#ifndef WPX_IO_JPEG_CODEC_H
#define WPX_IO_JPEG_CODEC_H

#include "io/common/codec.h"

wpx_page_finder wpx_find_jpeg_pages;
wpx_decoder wpx_decode_jpeg;
wpx_encoder wpx_encode_jpeg;

#endif
