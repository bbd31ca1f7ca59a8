#include "cli/options.h"

#include <ctype.h>
#include <string.h>

#include "cli/report.h"

typedef struct option_parser {
    const char *command_name;
    const option_group *groups;
    int group_count;
    char **next;
    char **end;
} option_parser;

bool is_help_option(const char *argument) {
    return strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0;
}

static bool is_named(const char *name, const char *argument, size_t length) {
    return name && strlen(name) == length && strncmp(name, argument, length) == 0;
}

static bool set_value(const option *row, const char *text, void *field) {
    return row->kind->parse(text, field) ||
           REFUSE("%s is '%s': give %s", row->name, text, row->kind->expected);
}

static bool has_another_value(const option_parser *parser) {
    if (parser->next == parser->end)
        return false;
    const char *argument = *parser->next;
    return argument[0] != '-' || isdigit((unsigned char)argument[1]);
}

/* `attached` is the text after '=', or NULL. */
static bool set_option(option_parser *parser, const option *row, const char *attached,
                       void *field) {
    if (!row->kind) {
        *(bool *)field = true;
        return !attached || REFUSE("%s takes no value: leave out '=%s'", row->name, attached);
    }
    /* A pattern that matches nothing may leave the next option where the values should be. */
    if (!attached &&
        (row->takes_several ? !has_another_value(parser) : parser->next == parser->end))
        return REFUSE("%s needs a value: give %s", row->name, row->kind->expected);
    bool ok = set_value(row, attached ? attached : *parser->next++, field);
    while (ok && row->takes_several && has_another_value(parser))
        ok = set_value(row, *parser->next++, field);
    return ok;
}

static bool parse_option(option_parser *parser, const char *argument) {
    size_t length = strcspn(argument, "=");
    const char *attached = argument[length] == '=' ? argument + length + 1 : NULL;
    for (int i = 0; i < parser->group_count; i++) {
        const option_group *group = &parser->groups[i];
        for (const option *row = group->options; row->name; row++)
            if (is_named(row->name, argument, length) ||
                is_named(row->short_name, argument, length))
                return set_option(parser, row, attached, (char *)group->settings + row->offset);
    }
    return REFUSE("%s has no option '%.*s': see 'warpix %s --help'", parser->command_name,
                  (int)length, argument, parser->command_name);
}

parse_outcome parse_options(const char *command_name, const option_group *groups, int group_count,
                            argument_list *arguments) {
    option_parser parser = {command_name, groups, group_count, arguments->items,
                            arguments->items + arguments->count};
    bool options_ended = false;
    arguments->count = 0;
    while (parser.next < parser.end) {
        char *argument = *parser.next++;
        if (options_ended || argument[0] != '-')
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

bool report_under_option(const option *options, const char *refusal) {
    const char *field = strchr(refusal, ' ');
    if (!field)
        return false;
    field++;
    size_t length = strcspn(field, " _");
    for (const option *row = options; row->name; row++) {
        if (!is_named(row->name + strlen("--"), field, length))
            continue;
        if (field[length] == '_')
            report("%s: %s", row->name, field + length + 1);
        else
            report("%s%s", row->name, field + length);
        return true;
    }
    return false;
}
