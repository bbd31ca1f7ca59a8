/* A line is its kind, then NAME=NUMBER or NAME=A:B,A:B for each field that is not zero or empty,
 * then optionally " | " and text. */
#include "doctor/trace/record.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "doctor/heap.h"

#define TEXT_MARK " | "

typedef struct field {
    const char *name;
    size_t offset;
    size_t arity; /* numbers in each item of a list; 0 for a plain number */
    unsigned hexadecimal;
} field;

typedef struct number_list {
    uint64_t *numbers;
    size_t count; /* of items */
} number_list;

static const char *const kind_names[] = {
#define X(upper, lower) #lower,
    RECORD_KINDS(X)
#undef X
};

#define NUMBER(name, hexadecimal) {#name, offsetof(record, name), 0, hexadecimal},
#define LIST(name, type, hexadecimal)                                                              \
    {#name, offsetof(record, name), sizeof(type) / sizeof(uint64_t[1]), hexadecimal},
static const field fields[] = {RECORD_NUMBERS(NUMBER) RECORD_LISTS(LIST)};

static number_list list_in(const record *of, const field *row) {
    number_list list;
    memcpy(&list, (const char *)of + row->offset, sizeof list);
    return list;
}

static void print_field(FILE *line, const record *from, const field *row) {
    const uint64_t *numbers = (const uint64_t *)((const char *)from + row->offset);
    size_t count = row->arity ? list_in(from, row).count * row->arity : *numbers != 0;
    if (row->arity)
        numbers = list_in(from, row).numbers;
    for (size_t i = 0; i < count; i++) {
        size_t place = row->arity ? i % row->arity : 0;
        if (i == 0)
            fprintf(line, " %s=", row->name);
        else
            fputc(place ? ':' : ',', line);
        fprintf(line, row->hexadecimal >> place & 1 ? "%#" PRIx64 : "%" PRIu64, numbers[i]);
    }
}

char *format_record(const record *from) {
    char *text = NULL;
    size_t length = 0;
    FILE *line = allocated(open_memstream(&text, &length));
    fputs(kind_names[from->kind], line);
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        print_field(line, from, &fields[i]);
    if (from->text && *from->text) {
        fputs(TEXT_MARK, line);
        for (const char *next = from->text; *next; next++)
            fputc(*next == '\n' || *next == '\r' ? ' ' : *next, line);
    }
    bool failed = ferror(line) | fclose(line);
    return allocated(failed ? NULL : text);
}

static bool parse_number(char **text, uint64_t *number) {
    if (!isdigit((unsigned char)**text))
        return false;
    errno = 0;
    *number = strtoull(*text, text, strncmp(*text, "0x", 2) ? 10 : 16);
    return errno == 0;
}

static const char *parse_list(char *text, record *to, const field *row) {
    number_list list = list_in(to, row);
    if (list.numbers)
        return "a list is given twice";
    size_t count = 0;
    bool sound = true;
    for (char separator = ','; sound && separator; separator = *text++)
        sound = separator == (count % row->arity ? ':' : ',') &&
                parse_number(&text, &APPEND(list.numbers, count));
    list.count = count / row->arity;
    memcpy((char *)to + row->offset, &list, sizeof list);
    return sound && count % row->arity == 0 ? NULL : "a list is malformed";
}

static const char *parse_field(char *text, record *to) {
    const char *name = strsep(&text, "=");
    for (size_t i = 0; text && i < COUNT_OF(fields); i++) {
        if (strcmp(name, fields[i].name) != 0)
            continue;
        if (fields[i].arity)
            return parse_list(text, to, &fields[i]);
        bool sound = parse_number(&text, (uint64_t *)((char *)to + fields[i].offset)) && !*text;
        return sound ? NULL : "a number is malformed";
    }
    return "a field is unknown";
}

const char *parse_record(char *line, record *to) {
    *to = (record){.text = "", .times = 1};
    char *mark = strstr(line, TEXT_MARK);
    if (mark) {
        *mark = 0;
        to->text = mark + strlen(TEXT_MARK);
    }
    const char *name = strsep(&line, " ");
    size_t kind = 0;
    while (kind < COUNT_OF(kind_names) && strcmp(name, kind_names[kind]) != 0)
        kind++;
    if (kind == COUNT_OF(kind_names))
        return "the kind of record is unknown";
    to->kind = (record_kind)kind;
    const char *fault = NULL;
    while (line && !fault)
        fault = parse_field(strsep(&line, " "), to);
    return fault;
}

void release_lists(record *of) {
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        if (fields[i].arity) {
            free(list_in(of, &fields[i]).numbers);
            memset((char *)of + fields[i].offset, 0, sizeof(number_list));
        }
    }
}
