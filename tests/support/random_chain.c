#include "support/random_chain.h"

#include <math.h>

#include "support/random_resize.h"

static double random_real(double least, double most) {
    return least + (most - least) * random_bits() / 0x1p32;
}

static const wpx_operation *draw_operation(uint32_t kinds) {
    int count = 0;
    while (wpx_operation_at(count))
        count++;
    for (;;) {
        const wpx_operation *operation = wpx_operation_at(random_between(0, count - 1));
        /* A fill hides any fault of the steps before it. */
        if (kinds >> operation->kind & 1 &&
            (operation->kind != WPX_OPERATION_FILL || random_bits() % 6 == 0))
            return operation;
    }
}

static wpx_status draw_parameter(random_step *step, const wpx_parameter *parameter) {
    double numbers[4];
    for (int i = 0; i < 4; i++) {
        double most = fmin(parameter->most, random_bits() % 8 ? 3 : 14);
        numbers[i] = random_real(fmax(parameter->least, -1), most);
        if (parameter->kind == WPX_PARAMETER_INTEGER || parameter->rules & WPX_RULE_WHOLE)
            numbers[i] = floor(2 * numbers[i]);
        if (parameter->kind == WPX_PARAMETER_FLAG || parameter->kind == WPX_PARAMETER_PIXEL)
            numbers[i] = random_between(0, 1);
    }
    int count = parameter->kind == WPX_PARAMETER_POINT    ? 2
                : parameter->kind == WPX_PARAMETER_COLOUR ? 3
                : parameter->kind == WPX_PARAMETER_PIXEL  ? random_between(1, 4)
                                                          : 1;
    if (parameter->kind != WPX_PARAMETER_CHOICE)
        return wpx_params_set_numbers(step->operation, parameter, numbers, count, &step->params);
    int choices = 0;
    while (parameter->choices[choices])
        choices++;
    return wpx_params_set_text(step->operation, parameter,
                               parameter->choices[random_between(0, choices - 1)], &step->params);
}

static void draw_weights(random_step *step) {
    wpx_convolve_params *convolve = (wpx_convolve_params *)&step->params;
    if (convolve->named)
        return;
    bool is_large = random_bits() % 8 == 0;
    convolve->width = is_large ? MOST_RANDOM_KERNEL : random_between(1, 6);
    convolve->height = is_large ? MOST_RANDOM_KERNEL - 1 : random_between(1, 9);
    for (int i = 0; i < COUNT(step->weights); i++)
        step->weights[i] = random_real(-0.3, 1) * 3 / (convolve->width * convolve->height);
    if (random_bits() % 3) {
        convolve->weights = step->weights;
    } else {
        convolve->weights_x = step->weights;
        convolve->weights_y = step->weights + MOST_RANDOM_KERNEL;
    }
}

static void draw_letters(random_step *step, const wpx_image *src) {
    const char *letters = wpx_format_channels(src->format) < 3 ? "yyya01" : "rgbrgba01";
    for (int c = random_between(1, 4) - 1; c >= 0; c--)
        step->letters[c] = letters[random_bits() % strlen(letters)];
    ((wpx_reorder_params *)&step->params)->to = step->letters;
}

static void draw_map(random_step *step, const wpx_image *src) {
    step->map = make_image(NULL, src->width + random_between(0, 9),
                           src->height + random_between(0, 9), WPX_F32C2, WPX_MEMORY_HOST);
    float *positions = step->map.data;
    for (int i = 0; i < 2 * step->map.width * step->map.height; i++)
        positions[i] = (float)random_real(-2, (i % 2 ? src->height : src->width) + 1);
}

static void draw_resizing(random_step *step, const wpx_image *src) {
    wpx_resize_params resize = draw_resize(src);
    wpx_to_tensor_params tensor = as_tensor_params(&resize);
    tensor.type = (wpx_type)random_between(0, WPX_TYPE_BF16);
    tensor.mean[0] = random_bits() % 2 * 0.4;
    tensor.swap_rb = random_between(0, 1);
    if (strcmp(step->operation->name, "resize") == 0)
        memcpy(&step->params, &resize, sizeof resize);
    else
        memcpy(&step->params, &tensor, sizeof tensor);
}

static wpx_step step_of(const random_step *step, const wpx_image *map) {
    return (wpx_step){step->operation, &step->params, .operands = {map->data ? map : NULL}};
}

static wpx_status find_result(const random_step *step, const wpx_image *src, wpx_image *result) {
    wpx_chain *alone;
    assert_ok(wpx_chain_create(&alone));
    wpx_step own = step_of(step, &step->map);
    (void)wpx_chain_add(alone, &own);
    wpx_status status = wpx_chain_result(alone, src, result);
    wpx_chain_destroy(alone);
    return status;
}

static bool try_step(random_step *step, const wpx_operation *operation, wpx_image *shape) {
    *step = (random_step){.operation = operation};
    wpx_params_init(operation, &step->params);
    const wpx_parameter *parameter;
    for (int i = 0; (parameter = wpx_parameter_at(operation, i)); i++)
        if (parameter->kind != WPX_PARAMETER_WEIGHTS && parameter->kind != WPX_PARAMETER_TEXT &&
            (random_bits() % 5 < 2 || parameter->rules & WPX_RULE_REQUIRED))
            (void)draw_parameter(step, parameter);
    if (strcmp(operation->name, "convolve") == 0)
        draw_weights(step);
    if (strcmp(operation->name, "reorder") == 0)
        draw_letters(step, shape);
    if (operation->kind == WPX_OPERATION_COPY && random_bits() % 4) {
        wpx_crop_params *crop = (wpx_crop_params *)&step->params;
        crop->width = crop->width ? shape->width - crop->width - crop->x : 0;
        crop->height = crop->height ? shape->height - crop->height - crop->y : 0;
    }
    if (operation->kind == WPX_OPERATION_RESIZE)
        draw_resizing(step, shape);
    if (operation->operands[0])
        draw_map(step, shape);
    wpx_image src = *shape;
    if (find_result(step, &src, shape) == WPX_OK)
        return true;
    wpx_image_free(&step->map);
    return false;
}

/* A step that suits its source may still be refused for what an earlier one did. */
static bool try_next(random_chain *drawn, const wpx_operation *operation, const wpx_image *src,
                     wpx_image *shape) {
    wpx_image result = *shape;
    if (!try_step(&drawn->steps[drawn->count], operation, &result))
        return false;
    wpx_chain *chain;
    assert_ok(wpx_chain_create(&chain));
    for (int i = 0; i <= drawn->count; i++) {
        wpx_step step = step_of(&drawn->steps[i], &drawn->steps[i].map);
        assert_ok(wpx_chain_add(chain, &step));
    }
    wpx_status status = wpx_chain_result(chain, src, shape);
    wpx_chain_destroy(chain);
    if (status == WPX_OK)
        return true;
    assert_refused(status, WPX_ERROR_MISMATCH,
                   strstr(wpx_last_error(), "reorder last") ? "moved alpha" : "takes white");
    wpx_image_free(&drawn->steps[drawn->count].map);
    return false;
}

random_chain *draw_chain(const wpx_image *src, int count, uint32_t kinds) {
    enum {
        TRIES = 30
    };
    random_chain *drawn = calloc(1, sizeof *drawn);
    assert_non_null(drawn);
    FILE *label = fmemopen(drawn->label, sizeof drawn->label, "w");
    wpx_image shape = *src;
    fprintf(label, "%d of %dx%d %s, alpha %d", (int)images_in(src), src->width, src->height,
            wpx_format_name(src->format), src->alpha);
    while (drawn->count < count) {
        const wpx_operation *operation = draw_operation(kinds);
        bool fits = false;
        for (int i = 0; i < TRIES && !fits; i++)
            fits = try_next(drawn, operation, src, &shape);
        drawn->count += fits;
        if (fits)
            fprintf(label, "; %s to %dx%d %s", operation->name, shape.width, shape.height,
                    wpx_format_name(shape.format));
    }
    fclose(label);
    return drawn;
}

void free_random_chain(random_chain *drawn) {
    for (int i = 0; i < drawn->count; i++)
        wpx_image_free(&drawn->steps[i].map);
    free(drawn);
}

wpx_chain *build_chain(wpx_context *context, const random_chain *drawn,
                       wpx_image maps[MOST_RANDOM_STEPS]) {
    wpx_chain *chain;
    assert_ok(wpx_chain_create(&chain));
    memset(maps, 0, MOST_RANDOM_STEPS * sizeof *maps);
    for (int i = 0; i < drawn->count; i++) {
        const wpx_image *map = &drawn->steps[i].map;
        if (map->data) {
            assert_ok(wpx_image_alloc_like(context, &maps[i], map, WPX_MEMORY_DEFAULT));
            assert_ok(wpx_copy(context, map, &maps[i]));
        }
        wpx_step step = step_of(&drawn->steps[i], &maps[i]);
        assert_ok(wpx_chain_add(chain, &step));
    }
    return chain;
}

wpx_image run_steps(wpx_context *context, const random_chain *drawn, const wpx_image *src) {
    wpx_image image;
    assert_ok(wpx_image_alloc_like(NULL, &image, src, WPX_MEMORY_HOST));
    assert_ok(wpx_copy(context, src, &image));
    for (int i = 0; i < drawn->count; i++) {
        wpx_image result;
        wpx_step step = step_of(&drawn->steps[i], &drawn->steps[i].map);
        assert_ok(find_result(&drawn->steps[i], &image, &result));
        wpx_image unplanned;
        assert_ok(wpx_step_result(&step, &image, &unplanned));
        assert_memory_equal(&unplanned, &result, sizeof result);
        assert_ok(wpx_image_alloc_like(NULL, &result, &result, WPX_MEMORY_HOST));
        assert_ok(wpx_step_run(context, &step, &image, &result));
        wpx_image_free(&image);
        image = result;
    }
    return image;
}
