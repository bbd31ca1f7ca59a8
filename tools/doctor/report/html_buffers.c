/* Pictures of the buffers. Each use has a labelled panel of its own, since the uses overlap and
 * nobody could tell their 32 mixtures apart by colour. */
#include "doctor/report/html.h"
#include "doctor/report/markup.h"
#include "doctor/report/wording.h"

/* In the SVG's own units. The heights are bounded, so that one long row still has an area. */
enum {
    PANEL_WIDTH = 240,
    LEAST_PANEL_HEIGHT = 60,
    MOST_PANEL_HEIGHT = 320,
    FOLDED_PANEL_HEIGHT = 120
};

typedef struct cell_use {
    uint8_t bit;
    const char *name; /* also its CSS class */
    const char *meaning;
} cell_use;

static const cell_use uses[] = {
    {CELL_GIVEN, "given", "by a copy or a fill"},
    {CELL_WRITTEN, "written", "by a kernel"},
    {CELL_READ, "read", "by a kernel"},
    {CELL_TAKEN, "taken", "by a copy"},
    {CELL_MISSED, "missed", "(the bytes that a finding is about)"},
};
static const cell_use no_use = {0, "untouched", ""};

static int32_t panel_height(const buffer_picture *picture) {
    if (picture->pixel_bytes <= 0 || picture->row_bytes == 0)
        return FOLDED_PANEL_HEIGHT;
    double columns = (double)picture->row_bytes / picture->pixel_bytes;
    double height = PANEL_WIDTH * (double)picture->rows / columns;
    if (height < LEAST_PANEL_HEIGHT)
        return LEAST_PANEL_HEIGHT;
    return height > MOST_PANEL_HEIGHT ? MOST_PANEL_HEIGHT : (int32_t)height;
}

static bool cell_has(const buffer_picture *picture, int32_t x, int32_t y, uint8_t bit) {
    return x >= 0 && x < picture->cell_columns && y >= 0 && y < picture->cell_rows &&
           (picture->cells[y * picture->cell_columns + x] & bit);
}

/* Whether row `y` has a run from `start` to just before `end`, and no longer. */
static bool has_run(const buffer_picture *picture, int32_t start, int32_t end, int32_t y,
                    uint8_t bit) {
    for (int32_t x = start; x < end; x++)
        if (!cell_has(picture, x, y, bit))
            return false;
    return !cell_has(picture, start - 1, y, bit) && !cell_has(picture, end, y, bit);
}

/* One path, with a rectangle for each stack of equal runs. */
static void write_cells(FILE *stream, const buffer_picture *picture, uint8_t bit) {
    fprintf(stream, "<path transform=\"scale(%g %g)\" d=\"",
            (double)PANEL_WIDTH / picture->cell_columns,
            (double)panel_height(picture) / picture->cell_rows);
    for (int32_t y = 0; y < picture->cell_rows; y++) {
        for (int32_t x = 0; x < picture->cell_columns; x++) {
            int32_t start = x;
            while (cell_has(picture, x, y, bit))
                x++;
            if (x == start || has_run(picture, start, x, y - 1, bit))
                continue;
            int32_t height = 1;
            while (has_run(picture, start, x, y + height, bit))
                height++;
            fprintf(stream, "M%d %dh%dv%dH%dz", start, y, x - start, height, start);
        }
    }
    fputs("\"/>", stream);
}

static uint8_t bits_present(const buffer_picture *picture) {
    uint8_t bits = 0;
    for (int32_t i = 0; i < picture->cell_columns * picture->cell_rows; i++)
        bits |= picture->cells[i];
    return bits;
}

static void write_panel(FILE *stream, const buffer_picture *picture, const cell_use *use,
                        size_t index, bool padded) {
    fprintf(stream,
            "<figure class=\"%s\"><figcaption>%s</figcaption>"
            "<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"the %s bytes\">",
            use->name, use->name, PANEL_WIDTH, panel_height(picture), use->name);
    if (use->bit)
        write_cells(stream, picture, use->bit);
    /* On top, because a kernel that ignores the pitch writes there. */
    if (padded)
        fprintf(stream,
                "<rect width=\"100%%\" height=\"100%%\" fill=\"url(#hatch)\" "
                "clip-path=\"url(#padding-%zu)\"/>",
                index);
    fputs("</svg><span class=\"down\">", stream);
    write_count(stream, picture->rows, "row", "rows");
    fputs("</span><span class=\"across\">", stream);
    write_count(stream, picture->row_bytes, "byte", "bytes");
    fputs("</span></figure>\n", stream);
}

static void write_buffer(FILE *stream, const buffer_picture *picture, size_t index) {
    uint8_t bits = bits_present(picture);
    bool padded = bits & CELL_PADDING;
    fputs("<article class=\"buffer\">\n", stream);
    write_element(stream, "<h3>", picture->name, "</h3> ");
    write_element(stream, "<span class=\"note\">", picture->about, "</span>\n");
    if (padded) {
        fprintf(stream, "<svg class=\"definitions\"><clipPath id=\"padding-%zu\">", index);
        write_cells(stream, picture, CELL_PADDING);
        fputs("</clipPath></svg>\n", stream);
    }
    fputs("<div class=\"panels\">\n", stream);
    for (size_t i = 0; i < sizeof uses / sizeof *uses; i++)
        if (bits & uses[i].bit)
            write_panel(stream, picture, &uses[i], index, padded);
    if (!(bits & ~CELL_PADDING))
        write_panel(stream, picture, &no_use, index, padded);
    fputs("</div>\n", stream);
    if (picture->pixel_bytes <= 0)
        fputs("<p class=\"note\">Its shape is unknown: these rows only fold it to fit.</p>\n",
              stream);
    fputs("</article>\n", stream);
}

static void write_legend(FILE *stream) {
    fputs("<svg class=\"definitions\"><pattern id=\"hatch\" width=\"5\" height=\"5\" "
          "patternUnits=\"userSpaceOnUse\" patternTransform=\"rotate(45)\">"
          "<rect width=\"1.5\" height=\"5\"/></pattern></svg>\n<ul class=\"legend\">\n",
          stream);
    for (size_t i = 0; i < sizeof uses / sizeof *uses; i++)
        fprintf(stream, "<li><i class=\"swatch %s\"></i><b>%s</b> %s</li>\n", uses[i].name,
                uses[i].name, uses[i].meaning);
    fputs("<li><i class=\"swatch padding\"></i>row <b>padding</b></li>\n</ul>\n"
          "<p class=\"note\">A panel covers a buffer's whole life, and is left out if it would be "
          "empty. A spot is coloured if any of its bytes counts.</p>\n",
          stream);
}

void write_html_buffers(FILE *stream, const diagnosis *found) {
    fputs("<h2 id=\"buffers\">Buffers</h2>\n", stream);
    write_legend(stream);
    /* Those with missed bytes first, so that nobody has to look for them among dozens. */
    for (size_t i = 0; i < found->picture_count; i++)
        if (bits_present(&found->pictures[i]) & CELL_MISSED)
            write_buffer(stream, &found->pictures[i], i);
    for (size_t i = 0; i < found->picture_count; i++)
        if (!(bits_present(&found->pictures[i]) & CELL_MISSED))
            write_buffer(stream, &found->pictures[i], i);
}
