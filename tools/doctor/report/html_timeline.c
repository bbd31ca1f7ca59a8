/* The timeline runs down the page, with narrow lanes beside each step's text, so that neither many
 * streams nor long names crowd it. */
#include <inttypes.h>
#include <string.h>

#include "doctor/report/html.h"
#include "doctor/report/markup.h"
#include "doctor/report/wording.h"

enum {
    MOST_LANES = 16,
    /* Of a long text, in bytes: the kernel's name is at its start, and the grid at its end. */
    SHOWN_HEAD = 60,
    SHOWN_TAIL = 40,
    LONGEST_WHOLE_TEXT = 130
};

static const char *const kind_names[] = {
    [STEP_ALLOCATE] = "allocate", [STEP_FREE] = "free",     [STEP_COPY] = "copy",
    [STEP_FILL] = "fill",         [STEP_LAUNCH] = "launch", [STEP_WAIT] = "wait",
    [STEP_FAILURE] = "failure",
};

/* The streams that the steps name, rising. If there are too many, the last lane has the rest. */
typedef struct lanes {
    int32_t streams[MOST_LANES];
    int count;
    bool last_is_shared;
} lanes;

static lanes find_lanes(const diagnosis *found) {
    lanes result = {0};
    for (int64_t previous = INT64_MIN;;) {
        int64_t next = INT64_MAX;
        for (size_t i = 0; i < found->step_count; i++)
            if (found->steps[i].stream > previous && found->steps[i].stream < next)
                next = found->steps[i].stream;
        if (next == INT64_MAX || result.count == MOST_LANES) {
            result.last_is_shared = next != INT64_MAX;
            return result;
        }
        result.streams[result.count++] = (int32_t)next;
        previous = next;
    }
}

static int lane_of(const lanes *all, const step *each) {
    int lane = 0;
    while (lane < all->count - 1 && all->streams[lane] != each->stream)
        lane++;
    return lane;
}

static void write_heading(FILE *stream, const lanes *all) {
    fputs("<div class=\"row heading\"><span class=\"number\">step</span><span class=\"names\">",
          stream);
    for (int lane = 0; lane < all->count; lane++) {
        if (all->last_is_shared && lane == all->count - 1)
            fputs("<span>+</span>", stream);
        else if (all->streams[lane] < 0)
            fputs("<span>H</span>", stream);
        else
            fprintf(stream, "<span>%" PRId32 "</span>", all->streams[lane]);
    }
    fputs("</span><span></span></div>\n", stream);
}

static size_t character_start(const char *text, size_t at) {
    while (at > 0 && ((unsigned char)text[at] & 0xC0) == 0x80)
        at--;
    return at;
}

/* A long text loses its middle until it is clicked. */
static void write_step_text(FILE *stream, const char *text) {
    size_t length = strlen(text);
    if (length <= LONGEST_WHOLE_TEXT) {
        write_element(stream, " <span>", text, "</span>");
        return;
    }
    size_t tail = character_start(text, length - SHOWN_TAIL);
    fputs(" <details><summary>", stream);
    write_html_text(stream, text, character_start(text, SHOWN_HEAD));
    fputs("<span class=\"more\">&hellip;</span>", stream);
    write_html_text(stream, text + tail, length - tail);
    write_element(stream, "</summary><code>", text, "</code></details>");
}

/* The class of a step's row: errors come first among the findings, so the gravest wins. */
static const char *step_severity(const diagnosis *found, const step *each) {
    for (size_t i = 0; i < found->finding_count; i++)
        if (found->findings[i].step == each->number)
            return found->findings[i].is_error ? " error" : " hint";
    return "";
}

static void write_step(FILE *stream, const diagnosis *found, const lanes *all, const step *each) {
    const char *kind = kind_names[each->kind];
    fprintf(stream, "<div class=\"row%s\" id=\"step-%" PRIu64 "\"><span class=\"number\">",
            step_severity(found, each), each->number);
    write_number(stream, each->number);
    fprintf(stream,
            "</span><span class=\"lanes\"><i class=\"mark %s\" style=\"--lane:%d\"></i></span>"
            "<div class=\"what\"><span class=\"kind\">%s</span>",
            kind, lane_of(all, each), kind);
    for (size_t i = 0; i < found->finding_count; i++) {
        if (found->findings[i].step != each->number)
            continue;
        const char *severity = severity_name(&found->findings[i]);
        fprintf(stream, " <a class=\"badge %s\" href=\"#finding-%zu\">%s %zu</a>", severity, i + 1,
                severity, i + 1);
    }
    if (each->times > 1) {
        fputs(" <span class=\"badge\">", stream);
        write_count(stream, each->times, "time", "times");
        fputs("</span>", stream);
    }
    write_step_text(stream, each->text);
    write_element(stream, " <code class=\"note\">", each->site, "</code>");
    /* One or two lanes are read at a glance. */
    if (all->count > 2 && each->stream >= 0)
        fprintf(stream, " <span class=\"note\">stream&nbsp;%" PRId32 "</span>", each->stream);
    fputs("</div></div>\n", stream);
}

static void write_gap(FILE *stream, uint64_t steps) {
    fputs("<div class=\"gap\">", stream);
    write_count(stream, steps, "step", "steps");
    fputs(" left out</div>\n", stream);
}

/* Steps that are left out at the end leave no gap in the numbers, but the totals show them. */
static void write_shown_share(FILE *stream, const diagnosis *found) {
    uint64_t total = found->launches + found->copies + found->allocations;
    uint64_t shown = 0;
    for (size_t i = 0; i < found->step_count; i++) {
        step_kind kind = found->steps[i].kind;
        if (kind == STEP_LAUNCH || kind == STEP_COPY || kind == STEP_ALLOCATE)
            shown += found->steps[i].times;
    }
    if (shown >= total)
        return;
    fputs("<p class=\"note\">Launches, copies and allocations shown: ", stream);
    write_number(stream, shown);
    fputs(" of ", stream);
    write_number(stream, total);
    fputs(".</p>\n", stream);
}

void write_html_timeline(FILE *stream, const diagnosis *found) {
    lanes all = find_lanes(found);
    int digits = snprintf(NULL, 0, "%" PRIu64, found->steps[found->step_count - 1].number);
    fprintf(stream,
            "<h2 id=\"timeline\">Timeline</h2>\n<p class=\"note\">In the order of the program's "
            "calls, with a lane for each stream: H is the host, and 0 the default stream.%s</p>\n"
            "<div class=\"timeline%s\" style=\"--lanes:%d;--digits:%d\">\n",
            all.last_is_shared ? " The remaining streams share the lane marked +." : "",
            all.count > 8 ? " crowded" : "", all.count, digits);
    write_heading(stream, &all);
    uint64_t previous = 0;
    for (size_t i = 0; i < found->step_count; i++) {
        const step *each = &found->steps[i];
        if (each->number > previous + 1)
            write_gap(stream, each->number - previous - 1);
        write_step(stream, found, &all, each);
        previous = each->number;
    }
    fputs("</div>\n", stream);
    write_shown_share(stream, found);
}
