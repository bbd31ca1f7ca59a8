/* Shrinks a buffer's history to a grid of cells. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "doctor/rules/findings.h"

enum {
    SHOWN_BUFFERS = 24,
    MOST_PICTURES = 64
};

static const uint8_t cell_bits[USE_COUNT] = {CELL_GIVEN, CELL_WRITTEN, CELL_READ, CELL_TAKEN,
                                             CELL_MISSED};

static int32_t cell_of(uint64_t at, uint64_t length, int32_t cells) {
    int32_t cell = (int32_t)((long double)at * cells / length);
    return cell < cells ? cell : cells - 1;
}

static void mark_cells(uint8_t *cells, int32_t count, uint8_t bit) {
    int32_t x = 0;
    for (uint64_t eight = 0; x + (int32_t)sizeof eight <= count; x += sizeof eight) {
        memcpy(&eight, cells + x, sizeof eight);
        eight |= bit * UINT64_C(0x0101010101010101);
        memcpy(cells + x, &eight, sizeof eight);
    }
    for (; x < count; x++)
        cells[x] |= bit;
}

/* The bounds are inclusive. */
static void paint(buffer_picture *picture, uint64_t top, uint64_t bottom, uint64_t left,
                  uint64_t right, uint8_t bit) {
    int32_t last_row = cell_of(bottom, picture->rows, picture->cell_rows);
    int32_t first = cell_of(left, picture->row_bytes, picture->cell_columns);
    int32_t last = cell_of(right, picture->row_bytes, picture->cell_columns);
    for (int32_t y = cell_of(top, picture->rows, picture->cell_rows); y <= last_row; y++)
        mark_cells(&picture->cells[y * picture->cell_columns + first], last - first + 1, bit);
}

static void paint_span(buffer_picture *picture, span bytes, uint8_t bit) {
    uint64_t row = picture->row_bytes;
    uint64_t top = bytes.begin / row;
    uint64_t bottom = (bytes.end - 1) / row;
    paint(picture, top, top, bytes.begin % row, top < bottom ? row - 1 : (bytes.end - 1) % row,
          bit);
    if (top + 1 < bottom)
        paint(picture, top + 1, bottom - 1, 0, row - 1, bit);
    if (top < bottom)
        paint(picture, bottom, bottom, 0, (bytes.end - 1) % row, bit);
}

static buffer_picture blank_picture(const buffer *which) {
    buffer_picture picture = {.row_bytes = which->pitch ? which->pitch : which->shape.stride,
                              .pixel_bytes = (int32_t)which->shape.pixel_bytes};
    if (!picture.row_bytes)
        picture = (buffer_picture){.row_bytes = (uint64_t)ceil(sqrt((double)which->bytes))};
    else if (!picture.pixel_bytes)
        picture.pixel_bytes = 1;
    picture.rows = (which->bytes - 1) / picture.row_bytes + 1;
    picture.cell_columns =
        picture.row_bytes < MOST_CELL_COLUMNS ? (int32_t)picture.row_bytes : MOST_CELL_COLUMNS;
    picture.cell_rows = picture.rows < MOST_CELL_ROWS ? (int32_t)picture.rows : MOST_CELL_ROWS;
    picture.cells = zeroed(picture.cell_rows, picture.cell_columns);
    return picture;
}

void add_picture(exam *of, const buffer *which) {
    diagnosis *found = of->found;
    size_t most = which->history[USE_MISSED].count ? MOST_PICTURES : SHOWN_BUFFERS;
    size_t marks = 0;
    for (int i = 0; i < USE_COUNT; i++)
        marks += which->history[i].count;
    if (!marks || !which->allocator.site || found->picture_count >= most)
        return;
    buffer_picture picture = blank_picture(which);
    for (int i = 0; i < USE_COUNT; i++)
        for (size_t k = 0; k < which->history[i].count; k++)
            paint_span(&picture, which->history[i].items[k], cell_bits[i]);
    for (int32_t x = which->pitch
                         ? cell_of(which->width - 1, which->pitch, picture.cell_columns) + 1
                         : picture.cell_columns;
         x < picture.cell_columns; x++)
        for (int32_t y = 0; y < picture.cell_rows; y++)
            picture.cells[y * picture.cell_columns + x] |= CELL_PADDING;
    picture.name = formatted("buffer %" PRIu64, which->number);
    picture.about = formatted("%s of %s, allocated at %s", amount(of, which->bytes, "byte"),
                              memory_kind(which), place(of, which->allocator));
    APPEND(found->pictures, found->picture_count) = picture;
}
