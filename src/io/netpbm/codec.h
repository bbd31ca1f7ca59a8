/* Reads and writes Netpbm and PFM. */
#ifndef WPX_IO_NETPBM_CODEC_H
#define WPX_IO_NETPBM_CODEC_H

#include "io/common/codec.h"

wpx_page_finder wpx_find_netpbm_pages;
wpx_decoder wpx_decode_netpbm;
wpx_encoder wpx_encode_pam, wpx_encode_pbm, wpx_encode_pfm, wpx_encode_pnm;

#endif
