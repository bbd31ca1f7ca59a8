/* Times a blur on an idle machine, and while other processes keep every core busy. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>
#include <warpix/warpix.h>

enum {
    MOST_CALLS = 20000
};
#define SECONDS_PER_CELL 0.3

static void check(wpx_status status) {
    if (status != WPX_OK) {
        fprintf(stderr, "%s\n", wpx_last_error());
        exit(EXIT_FAILURE);
    }
}

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static int compare_times(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

/* Prints the median and the mean, since only the mean shows the calls that lose a time slice. */
static void print_times(int32_t threads, int width, int height) {
    wpx_context *context;
    check(wpx_context_create(&context,
                             &(wpx_context_params){WPX_PARAMS_INIT(context), .threads = threads}));
    wpx_image src, dst;
    wpx_format format = wpx_format_make(WPX_TYPE_U8, 3);
    check(wpx_image_alloc(context, &src, width, height, format, WPX_MEMORY_HOST));
    check(wpx_image_alloc(context, &dst, width, height, format, WPX_MEMORY_HOST));
    memset(src.data, 100, (size_t)(src.pitch * (height - 1)));
    wpx_blur_params params = {WPX_PARAMS_INIT(blur), .size = 5};
    check(wpx_blur(context, &src, &dst, &params));

    static double times[MOST_CALLS];
    double total = 0;
    int calls = 0;
    for (; calls < MOST_CALLS && total < SECONDS_PER_CELL; calls++) {
        double start = seconds_now();
        check(wpx_blur(context, &src, &dst, &params));
        times[calls] = seconds_now() - start;
        total += times[calls];
    }
    qsort(times, (size_t)calls, sizeof *times, compare_times);
    printf(" %.0f | %.0f |", 1e6 * times[calls / 2], 1e6 * total / calls);
    check(wpx_image_free(&src));
    check(wpx_image_free(&dst));
    wpx_context_destroy(context);
}

static void print_rows(const char *machine) {
    static const int sizes[][2] = {{160, 120}, {320, 240}, {640, 480}, {1920, 1080}, {3840, 2160}};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        printf("| %s | %dx%d |", machine, sizes[i][0], sizes[i][1]);
        print_times(1, sizes[i][0], sizes[i][1]);
        print_times(0, sizes[i][0], sizes[i][1]);
        printf("\n");
    }
}

/* The process ends with this one. */
static void start_rival(void) {
    pid_t parent = getpid(), rival = fork();
    if (rival < 0) {
        perror("fork");
        exit(EXIT_FAILURE);
    }
    if (rival > 0)
        return;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    while (getppid() == parent) {
    }
    _exit(EXIT_SUCCESS);
}

int main(void) {
    printf("Blur 5x5 of u8x3, in microseconds\n\n"
           "| machine | frame | 1 thread, median | mean | default threads, median | mean |\n"
           "|---|---|---|---|---|---|\n");
    print_rows("idle");
    for (long core = sysconf(_SC_NPROCESSORS_ONLN); core > 0; core--)
        start_rival();
    print_rows("busy");
    return EXIT_SUCCESS;
}
