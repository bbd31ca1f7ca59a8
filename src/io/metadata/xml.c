#include "io/metadata/xml.h"

#include <expat.h>
#include <limits.h>
#include <stdlib.h>

#include "io/metadata/allocator.h"

#define SEPARATOR "\n" /* between the parts of a name, in Expat's calls */

typedef struct copier {
    XML_Parser parser;
    wpx_xml_filter *filter;
    wpx_buffer *output;
    wpx_buffer declarations; /* for the element that comes next */
    size_t depth;
    size_t rejected_depth; /* of the element that is being skipped, or 0 */
    bool is_whole;
} copier;

static wpx_xml_name split_name(const char *text) {
    wpx_bytes parts[3];
    int count = 0;
    for (int i = 0; i < 3; i++) {
        parts[i] = (wpx_bytes){(const uint8_t *)text, strcspn(text, SEPARATOR)};
        count += parts[i].size > 0;
        text += parts[i].size + (text[parts[i].size] != '\0');
    }
    return count == 1 ? (wpx_xml_name){parts[1], parts[0], parts[2]}
                      : (wpx_xml_name){parts[0], parts[1], parts[2]};
}

static void write_name(wpx_buffer *output, const char *before, wpx_xml_name name) {
    wpx_append_text(output, before);
    wpx_append(output, name.prefix.data, name.prefix.size);
    wpx_append_text(output, name.prefix.size ? ":" : "");
    wpx_append(output, name.local.data, name.local.size);
}

static void write_escaped(wpx_buffer *output, wpx_bytes text, const char *special) {
    for (size_t i = 0; i < text.size; i++)
        if (strchr(special, text.data[i]))
            wpx_append_format(output, "&#%d;", text.data[i]);
        else
            wpx_append(output, text.data + i, 1);
}

static void write_value(wpx_buffer *output, const char *value) {
    wpx_append_text(output, "=\"");
    write_escaped(output, wpx_text_bytes(value), "&<\"\t\r\n");
    wpx_append_text(output, "\"");
}

static void declare(void *data, const char *prefix, const char *space) {
    copier *copy = data;
    wpx_xml_filter *filter = copy->filter;
    space = space ? space : "";
    if (filter->keeps_namespace && !filter->keeps_namespace(filter, wpx_text_bytes(space)))
        return;
    wpx_append_text(&copy->declarations, prefix ? " xmlns:" : " xmlns");
    wpx_append_text(&copy->declarations, prefix ? prefix : "");
    write_value(&copy->declarations, space);
}

static void write_start(copier *copy, wpx_xml_name element, const char **attributes) {
    wpx_xml_filter *filter = copy->filter;
    write_name(copy->output, "<", element);
    wpx_append(copy->output, copy->declarations.data, copy->declarations.size);
    for (; *attributes; attributes += 2) {
        wpx_xml_name name = split_name(attributes[0]);
        const char *value = attributes[1];
        if (filter->rewrite_attribute)
            value = filter->rewrite_attribute(filter, name, value);
        filter->has_changed |= !value || strcmp(value, attributes[1]) != 0;
        if (value) {
            write_name(copy->output, " ", name);
            write_value(copy->output, value);
        }
    }
    wpx_append_text(copy->output, ">");
}

static void start_element(void *data, const char *name, const char **attributes) {
    copier *copy = data;
    copy->depth++;
    if (!copy->rejected_depth &&
        !copy->filter->keeps_element(copy->filter, split_name(name), attributes)) {
        copy->rejected_depth = copy->depth;
        copy->filter->has_changed = true;
    }
    if (!copy->rejected_depth)
        write_start(copy, split_name(name), attributes);
    copy->declarations.size = 0;
}

/* Padding, or a NUL, may follow the root. */
static void end_element(void *data, const char *name) {
    copier *copy = data;
    if (!copy->rejected_depth) {
        write_name(copy->output, "</", split_name(name));
        wpx_append_text(copy->output, ">");
    }
    if (copy->rejected_depth == copy->depth)
        copy->rejected_depth = 0;
    copy->is_whole = --copy->depth == 0;
    if (copy->is_whole)
        XML_StopParser(copy->parser, XML_FALSE);
}

static void copy_text(void *data, const char *text, int size) {
    copier *copy = data;
    if (!copy->rejected_depth)
        write_escaped(copy->output, (wpx_bytes){(const uint8_t *)text, (size_t)size}, "&<>\r");
}

bool wpx_filter_xml(wpx_bytes document, wpx_xml_filter *filter, wpx_buffer *output) {
    if (document.size > INT_MAX)
        return false;
    static const XML_Memory_Handling_Suite memory = {wpx_watched_calloc, wpx_watched_realloc, free};
    wpx_start_watching_memory();
    copier copy = {XML_ParserCreate_MM(NULL, &memory, SEPARATOR), filter, .output = output};
    if (copy.parser) {
        XML_SetUserData(copy.parser, &copy);
        XML_SetReturnNSTriplet(copy.parser, XML_TRUE);
        XML_SetStartNamespaceDeclHandler(copy.parser, declare);
        XML_SetElementHandler(copy.parser, start_element, end_element);
        XML_SetCharacterDataHandler(copy.parser, copy_text);
        XML_Parse(copy.parser, (const char *)document.data, (int)document.size, XML_TRUE);
    }
    output->failed |= wpx_lacked_memory();
    XML_ParserFree(copy.parser);
    wpx_release_part(&copy.declarations, output);
    return copy.is_whole;
}

const char *wpx_xml_attribute(const char **attributes, const char *name) {
    for (; *attributes; attributes += 2)
        if (strcmp(attributes[0], name) == 0)
            return attributes[1];
    return "";
}
