#include "engine/history.h"

#include "engine/parameters.h"

static bool changes_nothing(const wpx_descriptor *operation, const wpx_arguments *step) {
    if (!operation->compile)
        return operation->view != NULL;
    wpx_program program = {wpx_format_type(step->src->format),
                           .channels = wpx_format_channels(step->src->format)};
    operation->compile(step, &program);
    return program.count == 0;
}

static wpx_status check_alpha(const wpx_history *history, const wpx_descriptor *operation,
                              const wpx_arguments *step) {
    bool is_linear = !operation->white_of;
    if (!history->alpha_moved_by || changes_nothing(operation, step) ||
        (history->moved_alpha == WPX_ALPHA_PREMULTIPLIED && is_linear))
        return WPX_OK;
    return WPX_FAIL(WPX_ERROR_MISMATCH,
                    "%s: step %d moved alpha from the last channel, so this step would take it "
                    "for a colour: reorder last",
                    step->operation, history->alpha_moved_by);
}

static wpx_status check_white(const wpx_history *history, const wpx_descriptor *operation,
                              const wpx_arguments *step) {
    wpx_type type =
        history->widened_by && operation->white_of ? operation->white_of(step) : WPX_TYPE_DEFAULT;
    if (!type || type == history->numbers_of)
        return WPX_OK;
    double white = wpx_white(type);
    double old_white = wpx_white(history->numbers_of);
    return WPX_REFUSE(WPX_ERROR_MISMATCH, step->operation,
                      "it takes white as %g, but step %d kept numbers that go up to %g: %s `scale` "
                      "of %g/%g to keep white white, or of 1 to keep the numbers",
                      white, history->widened_by, old_white,
                      history->had_scale ? "give that step a" : "convert them first, with a", white,
                      old_white);
}

static void follow_numbers(wpx_history *history, const wpx_descriptor *operation,
                           const wpx_arguments *step, int32_t number) {
    wpx_type from = wpx_format_type(step->src->format);
    wpx_type to = wpx_format_type(step->result->format);
    const wpx_parameter *scale = wpx_parameter_named(&operation->about, "scale");
    if (scale && scale->kind != WPX_PARAMETER_OPTIONAL)
        scale = NULL;
    if (!history->widened_by && wpx_is_integer(from) && operation->keeps_numbers) {
        history->widened_by = number;
        history->numbers_of = from;
        history->had_scale = scale != NULL;
    }
    if (!history->widened_by)
        return;
    bool is_scaled = scale && ((const wpx_optional *)wpx_field_of(step->params, scale))->given;
    if (is_scaled || (wpx_is_integer(to) && wpx_white(to) <= wpx_white(history->numbers_of)))
        history->widened_by = 0;
}

wpx_status wpx_follow_history(wpx_history *history, const wpx_descriptor *operation,
                              const wpx_arguments *step, int32_t number) {
    if (operation->about.kind == WPX_OPERATION_FILL) {
        *history = (wpx_history){0};
        return WPX_OK;
    }
    WPX_TRY(check_alpha(history, operation, step));
    WPX_TRY(check_white(history, operation, step));
    if (operation->type_offset)
        follow_numbers(history, operation, step, number);
    if (operation->moves_alpha && operation->moves_alpha(step)) {
        history->alpha_moved_by = number;
        history->moved_alpha = step->src->alpha;
    }
    return WPX_OK;
}
