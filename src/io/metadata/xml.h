/* Copies an XML document through Expat, without the parts that a filter rejects. */
#ifndef WPX_IO_METADATA_XML_H
#define WPX_IO_METADATA_XML_H

#include "io/common/buffer.h"

typedef struct wpx_xml_name {
    wpx_bytes space; /* the namespace's URI, or empty */
    wpx_bytes local;
    wpx_bytes prefix;
} wpx_xml_name;

/* Its user puts it first in a struct of its own, which the functions can then reach. */
typedef struct wpx_xml_filter {
    /* `attributes` are names and values in turn, and end with NULL. */
    bool (*keeps_element)(struct wpx_xml_filter *, wpx_xml_name name, const char **attributes);
    /* Gives the value to write, or NULL for none. A NULL function keeps them all. */
    const char *(*rewrite_attribute)(struct wpx_xml_filter *, wpx_xml_name name, const char *value);
    /* For the declarations. A NULL function keeps them all. */
    bool (*keeps_namespace)(struct wpx_xml_filter *, wpx_bytes space);
    bool has_changed; /* a result: something was rejected or rewritten */
} wpx_xml_filter;

/* Appends the root element, as UTF-8 and without comments. False: the document is malformed. */
bool wpx_filter_xml(wpx_bytes document, wpx_xml_filter *filter, wpx_buffer *output);

/* "" if there is none. */
const char *wpx_xml_attribute(const char **attributes, const char *name);

static inline bool wpx_xml_is_listed(const char *list, wpx_bytes word) {
    return wpx_list_holds(list, (const char *)word.data, word.size);
}

#endif
