/* vector_lanes.h for AVX2. Plain loads beat its gather instructions on many processors. */
#ifndef WPX_CPU_VECTOR_LANES_AVX2_H
#define WPX_CPU_VECTOR_LANES_AVX2_H

#define VEC_LANE_NUMBERS ((vec_s32){0, 1, 2, 3, 4, 5, 6, 7})

VEC_INLINE wpx_reals wpx_all(float value) {
    return _mm256_set1_ps(value);
}

VEC_INLINE wpx_reals wpx_lesser(wpx_reals a, wpx_reals b) {
    return _mm256_min_ps(a, b);
}

VEC_INLINE wpx_reals wpx_root(wpx_reals value) {
    return _mm256_sqrt_ps(value);
}

VEC_INLINE vec_f32 vec_floor(vec_f32 value) {
    return _mm256_floor_ps(value);
}

VEC_INLINE vec_f32 vec_nearest(vec_f32 value) {
    return _mm256_round_ps(value, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
}

VEC_INLINE vec_s32 vec_truncate(vec_f32 value) {
    return (vec_s32)_mm256_cvttps_epi32(value);
}

VEC_INLINE vec vec_min_u32(vec a, vec b) {
    return (vec)_mm256_min_epu32((__m256i)a, (__m256i)b);
}

VEC_INLINE vec vec_max_u32(vec a, vec b) {
    return (vec)_mm256_max_epu32((__m256i)a, (__m256i)b);
}

VEC_INLINE bool vec_all_set(vec_s32 mask) {
    return _mm256_movemask_ps((__m256)mask) == 0xff;
}

VEC_INLINE uint32_t vec_lane_bits(vec mask) {
    return (uint32_t)_mm256_movemask_ps((__m256)mask);
}

VEC_INLINE void vec_transpose(vec v[4]) {
    __m256i low[2];
    __m256i high[2];
    VEC_UNROLL
    for (ptrdiff_t i = 0; i < 2; i++) {
        low[i] = _mm256_unpacklo_epi32((__m256i)v[2 * i], (__m256i)v[2 * i + 1]);
        high[i] = _mm256_unpackhi_epi32((__m256i)v[2 * i], (__m256i)v[2 * i + 1]);
    }
    v[0] = (vec)_mm256_unpacklo_epi64(low[0], low[1]);
    v[1] = (vec)_mm256_unpackhi_epi64(low[0], low[1]);
    v[2] = (vec)_mm256_unpacklo_epi64(high[0], high[1]);
    v[3] = (vec)_mm256_unpackhi_epi64(high[0], high[1]);
}

VEC_INLINE vec vec_dot_pairs(vec a, vec b) {
    return (vec)_mm256_madd_epi16((__m256i)a, (__m256i)b);
}

VEC_INLINE __m256i word_in_all(const uint8_t *from) {
    int32_t word;
    memcpy(&word, from, sizeof word);
    return _mm256_set1_epi32(word);
}

VEC_INLINE __m256i two_words_in_all(const uint8_t *from) {
    int64_t words;
    memcpy(&words, from, sizeof words);
    return _mm256_set1_epi64x(words);
}

/* Broadcasts and blends need no shuffle unit. */
VEC_INLINE vec vec_gather(const uint8_t *base, const int32_t *offsets) {
    __m256i pairs[4];
    VEC_UNROLL
    for (int i = 0; i < 4; i++)
        pairs[i] = _mm256_blend_epi32(word_in_all(base + offsets[2 * i]),
                                      word_in_all(base + offsets[2 * i + 1]), 0xaa);
    return (vec)_mm256_blend_epi32(_mm256_blend_epi32(pairs[0], pairs[1], 0xcc),
                                   _mm256_blend_epi32(pairs[2], pairs[3], 0xcc), 0xf0);
}

VEC_INLINE vec_wide vec_gather_two(const uint8_t *base, const int32_t *offsets) {
    __m256i pairs[4];
    VEC_UNROLL
    for (int i = 0; i < 4; i++)
        pairs[i] = _mm256_blend_epi32(two_words_in_all(base + offsets[2 * i]),
                                      two_words_in_all(base + offsets[2 * i + 1]), 0xcc);
    return (vec_wide){(vec)_mm256_blend_epi32(pairs[0], pairs[2], 0xf0),
                      (vec)_mm256_blend_epi32(pairs[1], pairs[3], 0xf0)};
}

VEC_INLINE vec vec_gather_blocks(const uint8_t *base, const int32_t *offsets) {
    return (vec)_mm256_inserti128_si256((__m256i)vec_load_half(base + offsets[0]),
                                        _mm_loadu_si128((const void *)(base + offsets[4])), 1);
}

VEC_INLINE void vec_store_triples(uint8_t *to, vec words) {
    __m128i order = _mm_setr_epi8(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, -1, -1, -1, -1);
    __m256i halves = _mm256_shuffle_epi8((__m256i)words, _mm256_broadcastsi128_si256(order));
    __m256i packed = _mm256_permutevar8x32_epi32(halves, _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 3, 7));
    _mm_storeu_si128((void *)to, _mm256_castsi256_si128(packed));
    _mm_storeu_si64(to + 16, _mm256_extracti128_si256(packed, 1));
}

#endif
