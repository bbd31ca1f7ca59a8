#include "args/options.h"

#include <ctype.h>
#include <string.h>

#include "args/suggestion.h"
#include "console/report.h"

typedef struct option_parser {
    const char *command_name;
    const option_group *groups;
    int group_count;
    char **next;
    char **end;
    argument_list *rest;
} option_parser;

bool is_help_option(const char *argument) {
    return strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0;
}

static bool is_named(const char *name, const char *argument, size_t length) {
    return name && strlen(name) == length && strncmp(name, argument, length) == 0;
}

static const option *find_option(const option_parser *parser, const char *argument, void **field) {
    size_t length = strcspn(argument, "=");
    for (int i = 0; i < parser->group_count; i++) {
        const option_group *group = &parser->groups[i];
        for (const option *row = group->options; row->name; row++) {
            if (is_named(row->name, argument, length) ||
                is_named(row->short_name, argument, length)) {
                *field = (char *)group->settings + row->offset;
                return row;
            }
        }
    }
    return NULL;
}

bool refuse_value(const option *row, const char *text) {
    return REFUSE("%s is '%s': give %s", row->name, text, row->kind->expected);
}

static bool set_value(const option *row, const char *text, void *field) {
    return row->kind->parse(text, field) || refuse_value(row, text);
}

/* A lone dash is standard input. */
static bool is_option(const char *argument) {
    return argument[0] == '-' && argument[1] != '\0';
}

static bool has_another_value(const option_parser *parser) {
    if (parser->next == parser->end)
        return false;
    const char *argument = *parser->next;
    return !is_option(argument) || isdigit((unsigned char)argument[1]);
}

/* The value takes the place of the argument that it is attached to. */
static void end_step(option_parser *parser, char *attached) {
    if (attached)
        *--parser->next = attached;
    *parser->rest = (argument_list){parser->next, (int)(parser->end - parser->next)};
    parser->next = parser->end;
}

/* `attached` is the text after '=', or NULL. */
static bool set_option(option_parser *parser, const option *row, char *attached, void *field) {
    if (!row->kind) {
        if (row->stores)
            *(const char **)field = row->stores;
        else
            *(bool *)field = true;
        return !attached || REFUSE("%s takes no value: leave out '=%s'", row->name, attached);
    }
    /* An empty variable or pattern may leave the next option where the value should be. */
    void *unused = NULL;
    if (!attached && (row->takes_several ? !has_another_value(parser)
                                         : parser->next == parser->end ||
                                               find_option(parser, *parser->next, &unused)))
        return REFUSE("%s needs a value: give %s", row->name, row->kind->expected);
    if (row->ends_step) {
        end_step(parser, attached);
        return true;
    }
    bool ok = set_value(row, attached ? attached : *parser->next++, field);
    while (ok && row->takes_several && has_another_value(parser))
        ok = set_value(row, *parser->next++, field);
    return ok;
}

static bool parse_option(option_parser *parser, char *argument) {
    size_t length = strcspn(argument, "=");
    char *attached = argument[length] == '=' ? argument + length + 1 : NULL;
    void *field = NULL;
    const option *found = find_option(parser, argument, &field);
    if (found)
        return set_option(parser, found, attached, field);
    suggestion meant = {.typed = argument, .length = length};
    for (int i = 0; i < parser->group_count; i++)
        for (const option *row = parser->groups[i].options; row->name; row++)
            consider_name(&meant, row->name);
    consider_name(&meant, "--help");
    if (meant.best)
        return REFUSE("%s has no option '%.*s': did you mean '%s'?", parser->command_name,
                      (int)length, argument, meant.best);
    return REFUSE("%s has no option '%.*s': see 'warpix %s --help'", parser->command_name,
                  (int)length, argument, parser->command_name);
}

parse_outcome parse_step(const char *command_name, const option_group *groups, int group_count,
                         argument_list *arguments, argument_list *rest) {
    option_parser parser = {
        command_name, groups, group_count, arguments->items, arguments->items + arguments->count,
        rest};
    *rest = (argument_list){0};
    bool options_ended = false;
    arguments->count = 0;
    while (parser.next < parser.end) {
        char *argument = *parser.next++;
        if (options_ended || !is_option(argument))
            arguments->items[arguments->count++] = argument;
        else if (strcmp(argument, "--") == 0)
            options_ended = true;
        else if (is_help_option(argument))
            return PARSE_HELP;
        else if (!parse_option(&parser, argument))
            return PARSE_REFUSED;
    }
    return PARSE_OK;
}

const char *path_given_to(const option *row, const void *settings) {
    return row->kind == &path_value ? *(const char *const *)((const char *)settings + row->offset)
                                    : NULL;
}
