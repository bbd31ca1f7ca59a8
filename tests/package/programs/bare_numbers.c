/* Gives optional parameters as bare numbers, and prints what each call makes of three pixels. */
#include <stdio.h>
#include <warpix/warpix.h>

static uint8_t pixels[] = {10, 20, 90};
static uint8_t result[3];

static void show(const char *name, wpx_status status) {
    if (status == WPX_OK)
        printf("%s: %d %d %d\n", name, result[0], result[1], result[2]);
    else
        printf("%s: %s\n", name, wpx_last_error());
}

#define RUN(name, ...)                                                                             \
    wpx_##name(cpu, &src, &dst, &(wpx_##name##_params){WPX_PARAMS_INIT(name), __VA_ARGS__})

int main(void) {
    wpx_context *cpu;
    wpx_image src;
    wpx_image dst;
    if (wpx_context_create(&cpu, NULL) ||
        wpx_image_wrap(&src, pixels, 3, 3, 1, 3, WPX_U8C1, WPX_MEMORY_HOST) ||
        wpx_image_wrap(&dst, result, 3, 3, 1, 3, WPX_U8C1, WPX_MEMORY_HOST))
        return 1;
    show("scale left out", RUN(convert, .offset = 0));
    show("scale 0", RUN(convert, .scale = 0));
    show("scale 2", RUN(convert, .scale = 2));
    show("scale 0 by its field", RUN(convert, .scale.value = 0));
    show("scale given without a value", RUN(convert, .scale.given = 1));
    show("amount 0", RUN(sharpen, .sigma = 1, .amount = 0));
    show("anchor 0",
         RUN(convolve, .width = 2, .height = 1, .weights = (double[]){0, 1}, .anchor_x = 0));
    show("strength 0", RUN(swirl, .strength = 0, .radius = 50));
    show("radius 0", RUN(swirl, .radius = 0));
    wpx_context_destroy(cpu);
    return 0;
}
