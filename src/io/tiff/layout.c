#include "io/tiff/layout.h"

#include <stdlib.h>

#include "base/error.h"
#include "io/metadata/tags.h"

#define GROUPS 4 /* the page's directory, EXIF, GPS and interoperability */

/* The tag that points to each directory but the first. */
static const uint32_t pointers[GROUPS] = {0, TIFFTAG_EXIFIFD, TIFFTAG_GPSIFD,
                                          WPX_IN_EXIF + TIFFTAG_INTEROPERABILITYIFD};

typedef struct layout {
    const wpx_stack_state *stack;
    unsigned word;  /* the bytes of an offset */
    wpx_item *tags; /* sorted, and each key once */
    size_t count;
    uint64_t offsets[GROUPS + 1]; /* of each directory, and then of the strips */
} layout;

static uint32_t group_of(wpx_item tag) {
    return tag.key >> 16;
}

/* Items lie in the order in which they were added. */
static int compare_tags(const void *a, const void *b) {
    const wpx_item *one = a;
    const wpx_item *other = b;
    if (one->key != other->key)
        return one->key < other->key ? -1 : 1;
    return (one->bytes.data > other->bytes.data) - (one->bytes.data < other->bytes.data);
}

static void sort_tags(layout *page, wpx_bytes items, wpx_buffer *list) {
    for (wpx_item item; wpx_next_item(&items, &item);)
        if (item.kind == WPX_ITEM_TAG && group_of(item) < GROUPS && wpx_type_bytes(item.type) &&
            item.bytes.size)
            wpx_append(list, &item, sizeof item);
    if (list->failed || !list->data)
        return;
    page->tags = (wpx_item *)list->data;
    size_t all = list->size / sizeof *page->tags;
    qsort(page->tags, all, sizeof *page->tags, compare_tags);
    for (size_t i = 0; i < all; i++)
        if (page->count == 0 || page->tags[i].key != page->tags[page->count - 1].key)
            page->tags[page->count++] = page->tags[i];
}

/* Adds the tags that hold offsets, which are filled in when the sizes are known. */
static void add_offset_tags(const layout *page, wpx_buffer *tags, uint32_t strip_count) {
    bool is_used[GROUPS] = {0};
    wpx_bytes items = wpx_bytes_of(tags);
    for (wpx_item item; wpx_next_item(&items, &item);)
        if (item.kind == WPX_ITEM_TAG && group_of(item) < GROUPS && item.bytes.size)
            is_used[group_of(item)] = true;
    is_used[WPX_IN_EXIF >> 16] |= is_used[WPX_IN_INTEROPERABILITY >> 16];
    uint16_t type = page->word == 8 ? TIFF_LONG8 : TIFF_LONG;
    for (int group = 1; group < GROUPS; group++)
        if (is_used[group])
            wpx_reserve_item(tags, WPX_ITEM_TAG, pointers[group], type, page->word);
    size_t size = (size_t)strip_count * page->word;
    wpx_reserve_item(tags, WPX_ITEM_TAG, TIFFTAG_STRIPOFFSETS, type, size);
    wpx_reserve_item(tags, WPX_ITEM_TAG, TIFFTAG_STRIPBYTECOUNTS, type, size);
}

static size_t count_tags(const layout *page, uint32_t group) {
    size_t count = 0;
    for (size_t i = 0; i < page->count; i++)
        count += group_of(page->tags[i]) == group;
    return count;
}

/* A count, the entries and a link. An empty directory is left out. */
static uint64_t directory_bytes(const layout *page, uint32_t group) {
    size_t count = count_tags(page, group);
    return count ? (page->word == 8 ? 8 : 2) + count * (4 + 2 * page->word) + page->word : 0;
}

/* What does not fit in its entry follows the directory, at an even offset. */
static uint64_t outside_bytes(const layout *page, wpx_item tag) {
    return tag.bytes.size > page->word ? (tag.bytes.size + 1) / 2 * 2 : 0;
}

static void place_directories(layout *page, uint64_t start) {
    page->offsets[0] = start;
    for (uint32_t group = 0; group < GROUPS; group++) {
        page->offsets[group + 1] = page->offsets[group] + directory_bytes(page, group);
        for (size_t i = 0; i < page->count; i++)
            if (group_of(page->tags[i]) == group)
                page->offsets[group + 1] += outside_bytes(page, page->tags[i]);
    }
}

static void fill_offset_tags(const layout *page, const uint64_t *sizes) {
    for (const wpx_item *tag = page->tags; tag < page->tags + page->count; tag++) {
        uint8_t *values = (uint8_t *)tag->bytes.data; /* which are in the caller's buffer */
        bool is_offsets = tag->key == TIFFTAG_STRIPOFFSETS;
        uint64_t offset = page->offsets[GROUPS];
        for (int group = 1; group < GROUPS; group++)
            if (tag->key == pointers[group])
                wpx_put_number(values, page->offsets[group], page->word, WPX_HOST_IS_BIG_ENDIAN);
        if (is_offsets || tag->key == TIFFTAG_STRIPBYTECOUNTS)
            for (size_t i = 0; i < tag->bytes.size / page->word; offset += sizes[i++])
                wpx_put_number(values + i * page->word, is_offsets ? offset : sizes[i], page->word,
                               WPX_HOST_IS_BIG_ENDIAN);
    }
}

static void append_values(const layout *page, wpx_item tag, uint64_t room, wpx_buffer *head) {
    uint8_t *values = wpx_extend(head, tag.bytes.size);
    if (values)
        wpx_order_values(memcpy(values, tag.bytes.data, tag.bytes.size), tag.bytes.size, tag.type,
                         page->stack->is_big_endian);
    wpx_append_zeros(head, room - tag.bytes.size);
}

static void append_directory(const layout *page, uint32_t group, uint64_t next, wpx_buffer *head) {
    bool big_endian = page->stack->is_big_endian;
    uint64_t outside = page->offsets[group] + directory_bytes(page, group);
    const wpx_item *first = page->tags;
    for (uint32_t earlier = 0; earlier < group; earlier++)
        first += count_tags(page, earlier);
    const wpx_item *end = first + count_tags(page, group);
    if (first == end)
        return;
    wpx_append_number(head, (uint64_t)(end - first), page->word == 8 ? 8 : 2, big_endian);
    for (const wpx_item *tag = first; tag < end; outside += outside_bytes(page, *tag++)) {
        wpx_append_number(head, tag->key, 2, big_endian);
        wpx_append_number(head, tag->type, 2, big_endian);
        wpx_append_number(head, tag->bytes.size / wpx_type_bytes(tag->type), page->word,
                          big_endian);
        if (outside_bytes(page, *tag))
            wpx_append_number(head, outside, page->word, big_endian);
        else
            append_values(page, *tag, page->word, head);
    }
    wpx_append_number(head, next, page->word, big_endian);
    for (const wpx_item *tag = first; tag < end; tag++)
        if (outside_bytes(page, *tag))
            append_values(page, *tag, outside_bytes(page, *tag), head);
}

static void append_header(const layout *page, wpx_buffer *head) {
    bool big_endian = page->stack->is_big_endian;
    wpx_append_text(head, big_endian ? "MM" : "II");
    wpx_append_number(head, page->word == 8 ? TIFF_VERSION_BIG : TIFF_VERSION_CLASSIC, 2,
                      big_endian);
    if (page->word == 8) {
        wpx_append_number(head, page->word, 2, big_endian);
        wpx_append_zeros(head, 2);
    }
    wpx_append_number(head, 2 * (uint64_t)page->word, page->word, big_endian);
}

wpx_status wpx_tiff_lay_out(wpx_stack_state *stack, wpx_buffer *tags, const uint64_t *sizes,
                            uint32_t strip_count, wpx_buffer *head) {
    layout page = {stack, .word = stack->is_big ? 8 : 4};
    if (stack->page == 0)
        append_header(&page, head);
    add_offset_tags(&page, tags, strip_count);
    wpx_buffer list = {0};
    sort_tags(&page, wpx_bytes_of(tags), &list);
    place_directories(&page, stack->position + head->size);
    uint64_t end = page.offsets[GROUPS];
    for (uint32_t i = 0; i < strip_count; i++)
        end += sizes[i];
    stack->position = end + end % 2;
    bool is_last = stack->page + 1 == stack->page_count;
    if (page.tags) {
        fill_offset_tags(&page, sizes);
        for (uint32_t group = 0; group < GROUPS; group++)
            append_directory(&page, group, group == 0 && !is_last ? stack->position : 0, head);
    }
    head->failed |= tags->failed;
    wpx_release_part(&list, head);
    WPX_TRY(wpx_check_buffer(head));
    if (!stack->is_big && stack->position > UINT32_MAX)
        return WPX_FAIL(WPX_ERROR_FILE, "the pages pass 4 GiB, and the first was too small to call "
                                        "for BigTIFF: save them in several files");
    return WPX_OK;
}
