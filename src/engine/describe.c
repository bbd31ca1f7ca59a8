/* Says in words what a schedule fuses. */
#include <stdio.h>
#include <stdlib.h>

#include "engine/schedule.h"

static void describe_pass(FILE *text, const wpx_schedule *schedule, const wpx_recipe *recipe,
                          int32_t last) {
    int32_t first = wpx_first_of_pass(schedule, last);
    int32_t last_step = schedule->nodes[last].last_step;
    /* A step that takes several passes is named in each that holds nothing else. */
    int32_t first_step = first ? WPX_MIN(schedule->nodes[first - 1].last_step + 1, last_step) : 0;
    for (int32_t i = first_step; i <= last_step; i++)
        fprintf(text, "%s%s", i > first_step ? " + " : "",
                recipe->step_count ? recipe->steps[i].operation->about.name : "copy");
    for (int32_t i = first; i <= last; i++)
        fprintf(text, "%s%s%s", i > first ? ", " : ": ", schedule->nodes[i].stage->kernel_name,
                wpx_reads_whole(&schedule->nodes[i]) ? " (reads a whole image)" : "");
}

char *wpx_schedule_describe(const wpx_schedule *schedule, const wpx_recipe *recipe,
                            bool shares_launches) {
    char *description = NULL;
    size_t length;
    FILE *text = open_memstream(&description, &length);
    if (!text)
        return NULL;
    for (int32_t i = 0; i < schedule->count; i++) {
        if (!schedule->nodes[i].ends_pass)
            continue;
        describe_pass(text, schedule, recipe, i);
        if (shares_launches && schedule->nodes[i].stage->count_blocks)
            fputs(" (one launch for the list)", text);
        if (i + 1 < schedule->count)
            fputc('\n', text);
    }
    bool has_failed = ferror(text);
    if (fclose(text) == 0 && !has_failed)
        return description;
    free(description);
    return NULL;
}
