/* The pages of a file, one at a time: all of them, or the one that --page picks. */
#ifndef WPX_PICTURES_PAGES_H
#define WPX_PICTURES_PAGES_H

#include "pictures/files.h"

typedef struct page_reader {
    const char *path;
    const load_settings *settings;
    wpx_stack_reader *stack; /* NULL once no page is left to load, which frees the file's bytes */
    FILE *frames;            /* takes its place for raw YUV */
    wpx_file_info of_frames; /* what each of those has for its info: no record */
    int32_t count;           /* of the pages to read */
    int32_t read;
    notice_list notices;
} page_reader;

/* The caller closes the reader, after a failure too. */
wpx_status open_pages(const char *path, const load_settings *settings, page_reader *self);
void close_pages(page_reader *self);

/* wpx_load of the next page. */
wpx_status read_page(page_reader *self, wpx_image *image, wpx_file_info **info);

/* Releases the info that read_page gave. */
void free_page_info(const page_reader *self, wpx_file_info **info);

/* Replaces the palette picture that read_page gave by its indices. */
wpx_status read_indices(page_reader *self, wpx_image *image, wpx_file_info **info);

/* Reports what a load refused, or keeps its notice. Without --page, refuses a file that has
 * pictures which cannot be read, such as an animation. */
bool check_page(page_reader *self, wpx_status status, const wpx_file_info *info);

/* wpx_stack_create, whose refusal of too many pages names the option. */
wpx_status create_pages(const char *path, const char *format, int32_t count,
                        wpx_stack_writer **writer);

#endif
