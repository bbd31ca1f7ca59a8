#include "rgbd/transform.h"

#include "base/refusal.h"

#define RIGID_TOLERANCE 0.01
#define LAST_ROW_TOLERANCE 1e-5
#define FURTHEST_METRES 1e12

static double cofactor(const wpx_transform *transform, int row, int column) {
    const double *next = transform->rows[(row + 1) % 3];
    const double *last = transform->rows[(row + 2) % 3];
    return next[(column + 1) % 3] * last[(column + 2) % 3] -
           next[(column + 2) % 3] * last[(column + 1) % 3];
}

static double determinant(const wpx_transform *transform) {
    double sum = 0;
    for (int column = 0; column < 3; column++)
        sum += transform->rows[0][column] * cofactor(transform, 0, column);
    return sum;
}

static double distance_from_orthonormal(const wpx_transform *transform) {
    double worst = 0;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j <= i; j++) {
            const double *a = transform->rows[i];
            const double *b = transform->rows[j];
            worst = fmax(worst, fabs(a[0] * b[0] + a[1] * b[1] + a[2] * b[2] - (i == j)));
        }
    return worst;
}

static wpx_status check_last_row(const char *operation, const char *name,
                                 const wpx_transform *transform) {
    const double *last = transform->rows[3];
    if (fabs(last[0]) + fabs(last[1]) + fabs(last[2]) + fabs(last[3] - 1) <= LAST_ROW_TOLERANCE)
        return WPX_OK;
    bool transposed = last[3] == 1 && transform->rows[0][3] == 0 && transform->rows[1][3] == 0 &&
                      transform->rows[2][3] == 0;
    return WPX_REFUSE(WPX_ERROR_ARGUMENT, operation,
                      "%s's last row is %g %g %g %g, not 0 0 0 1: %s", name, last[0], last[1],
                      last[2], last[3],
                      transposed ? "it looks stored by columns, so transpose it"
                                 : "give a rigid 4x4 matrix by rows");
}

static wpx_status check(const char *operation, const char *name, const wpx_transform *transform) {
    if (!transform)
        return WPX_REFUSE(WPX_ERROR_ARGUMENT, operation,
                          "%s is NULL: pass the address of a wpx_transform", name);
    for (int i = 0; i < 16; i++) {
        double value = transform->rows[i / 4][i % 4];
        if (!(fabs(value) <= FURTHEST_METRES))
            return WPX_REFUSE(WPX_ERROR_ARGUMENT, operation,
                              "%s holds %g, as trackers write for a lost frame: leave that frame "
                              "out, or give it a finite pose",
                              name, value);
    }
    WPX_TRY(check_last_row(operation, name, transform));
    double distance = distance_from_orthonormal(transform);
    if (distance > RIGID_TOLERANCE)
        return WPX_REFUSE(WPX_ERROR_ARGUMENT, operation,
                          "%s is not rigid: its rotation is off orthonormal by %.3g, and %g is "
                          "allowed. Take any scale or shear out of it",
                          name, distance, RIGID_TOLERANCE);
    if (determinant(transform) < 0)
        return WPX_REFUSE(WPX_ERROR_ARGUMENT, operation,
                          "%s is not rigid: it mirrors, with a determinant of -1. Give it in "
                          "right-handed axes",
                          name);
    return WPX_OK;
}

wpx_status wpx_read_motion(const char *operation, const char *name, const wpx_transform *transform,
                           wpx_motion *motion) {
    WPX_TRY(check(operation, name, transform));
    for (int i = 0; i < 12; i++)
        motion->rows[i / 4][i % 4] = (float)transform->rows[i / 4][i % 4];
    return WPX_OK;
}

wpx_status wpx_transform_check(const wpx_transform *transform) {
    return check("transform_check", "the pose", transform);
}

/* The true inverse: a transposed rotation would keep the error that `check` allows. */
wpx_status wpx_transform_invert(const wpx_transform *src, wpx_transform *dst) {
    WPX_TRY(check("transform_invert", "the pose", src));
    if (!dst)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        "transform_invert: dst is NULL: pass the address of a wpx_transform");
    wpx_transform inverse = {.rows[3][3] = 1};
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) {
            inverse.rows[i][j] = cofactor(src, j, i) / determinant(src);
            inverse.rows[i][3] -= inverse.rows[i][j] * src->rows[j][3];
        }
    *dst = inverse;
    return WPX_OK;
}
