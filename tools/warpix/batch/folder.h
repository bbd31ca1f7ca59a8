/* What a batch makes of each entry of a folder. */
#ifndef WPX_BATCH_FOLDER_H
#define WPX_BATCH_FOLDER_H

typedef enum entry_kind {
    ENTRY_PICTURE,
    ENTRY_UNREADABLE_PICTURE, /* in a format that there is no reader for */
    ENTRY_FOLDER,
    ENTRY_OTHER,
    ENTRY_KINDS
} entry_kind;

entry_kind kind_of_entry(const char *path);

#endif
