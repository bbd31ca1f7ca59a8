// Blurs a point in a std::vector, with parameters written as docs/c-api.md says for C++17.
#include <iostream>
#include <vector>
#include <warpix/warpix.h>

int main() {
    std::vector<uint8_t> point(81), blurred(81);
    point[40] = 255;
    wpx_blur_params params{};
    params.struct_size = sizeof params;
    params.sigma = 1;

    wpx_context *context;
    wpx_image src, dst;
    if (wpx_context_create(&context, nullptr) ||
        wpx_image_wrap(&src, point.data(), 81, 9, 9, 9, WPX_U8C1, WPX_MEMORY_AUTO) ||
        wpx_image_wrap(&dst, blurred.data(), 81, 9, 9, 9, WPX_U8C1, WPX_MEMORY_AUTO) ||
        wpx_blur(context, &src, &dst, &params)) {
        std::cerr << wpx_last_error() << '\n';
        return 1;
    }
    std::cout << +blurred[39] << ' ' << +blurred[40] << ' ' << +blurred[41] << '\n';
    wpx_context_destroy(context);
}
