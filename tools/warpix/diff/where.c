/* Expected in dim grey, with the differing pixels in colour. Marks that grow with the picture keep
 * a lone pixel visible when a viewer shrinks it. */
#include "diff/where.h"

#define GRID 96       /* cells along the longer side, at most */
#define MOST_RINGS 24 /* more would hide the picture */

static const uint8_t level_colors[][3] = {
    [DIFF_SLIGHT] = {255, 210, 0}, [DIFF_CLEAR] = {255, 0, 0}};
static const uint8_t absent_color[3] = {40, 90, 255};
static const uint8_t ring_color[3] = {0, 255, 255};

typedef struct cell_grid {
    int64_t size;
    uint8_t levels[GRID][GRID];    /* the highest in each cell */
    diff_place marked[MOST_RINGS]; /* a differing pixel from each of the first cells */
    int count;                     /* of cells with differences */
} cell_grid;

static void fill_grid(const diff_comparison *pair, cell_grid *grid) {
    int64_t longer = diff_max(pair->expected.width, pair->expected.height);
    *grid = (cell_grid){.size = diff_max(3, (longer + GRID - 1) / GRID)};
    for (int64_t y = 0; y < pair->height; y++)
        for (int64_t left = 0; left < pair->width; left += grid->size) {
            uint8_t *cell = &grid->levels[y / grid->size][left / grid->size];
            int64_t end = diff_min(left + grid->size, pair->width);
            for (int64_t x = left; x < end && *cell != DIFF_CLEAR; x++) {
                diff_level level = diff_level_at(pair, x, y);
                if (level <= *cell)
                    continue;
                if (*cell == DIFF_SAME && grid->count++ < MOST_RINGS)
                    grid->marked[grid->count - 1] = (diff_place){x, y, 0};
                *cell = level;
            }
        }
}

static uint8_t *pixel_at(const wpx_image *image, int64_t x, int64_t y) {
    return (uint8_t *)image->data + y * image->pitch + x * 3;
}

static void draw_pixel(const diff_comparison *pair, diff_place at, float gain, diff_level nearby,
                       uint8_t *pixel) {
    if (at.x >= pair->width || at.y >= pair->height) {
        memcpy(pixel, absent_color, 3);
    } else if (diff_level_at(pair, at.x, at.y) != DIFF_SAME) {
        memcpy(pixel, level_colors[diff_level_at(pair, at.x, at.y)], 3);
    } else {
        float value = diff_at(&pair->expected, at) * gain;
        int grey = 16 + (value > 1 ? 80 : value > 0 ? (int)(80 * value) : 0);
        for (int c = 0; c < 3; c++)
            pixel[c] = (uint8_t)(grey + level_colors[nearby][c] / 3);
    }
}

static void draw_pixels(const diff_comparison *pair, const cell_grid *grid,
                        const wpx_image *image) {
    float magnitude = diff_usual_magnitude(&pair->expected);
    float gain = magnitude > 0 ? 1 / magnitude : 1;
    int green = pair->expected.channels >= 3;
    for (int64_t y = 0; y < image->height; y++)
        for (int64_t left = 0; left < image->width; left += grid->size) {
            diff_level nearby = grid->levels[y / grid->size][left / grid->size];
            for (int64_t x = left; x < diff_min(left + grid->size, image->width); x++)
                draw_pixel(pair, (diff_place){x, y, green}, gain, nearby, pixel_at(image, x, y));
        }
}

/* It passes behind differing pixels. */
static void draw_ring(const diff_comparison *pair, diff_place center, int64_t cell_size,
                      const wpx_image *image) {
    int64_t inner = 2 * cell_size;
    int64_t outer = inner + diff_max(1, cell_size / 3);
    int64_t bottom = diff_min(center.y + outer, pair->height - 1);
    int64_t right = diff_min(center.x + outer, pair->width - 1);
    for (int64_t y = diff_max(center.y - outer, 0); y <= bottom; y++)
        for (int64_t x = diff_max(center.x - outer, 0); x <= right; x++) {
            int64_t squared = (x - center.x) * (x - center.x) + (y - center.y) * (y - center.y);
            if (squared >= inner * inner && squared < outer * outer &&
                diff_level_at(pair, x, y) == DIFF_SAME)
                memcpy(pixel_at(image, x, y), ring_color, 3);
        }
}

wpx_status diff_draw_where(const diff_comparison *pair, wpx_image *image) {
    wpx_status status = wpx_image_alloc(NULL, image, pair->expected.width, pair->expected.height,
                                        WPX_U8C3, WPX_MEMORY_HOST);
    if (status != WPX_OK)
        return status;
    cell_grid grid;
    fill_grid(pair, &grid);
    draw_pixels(pair, &grid, image);
    for (int i = 0; grid.count <= MOST_RINGS && i < grid.count; i++)
        draw_ring(pair, grid.marked[i], grid.size, image);
    return WPX_OK;
}
