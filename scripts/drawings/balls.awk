# Writes what three RGB-D cameras see of balls on a round chequered table, and their rig file, into
# the current folder. Lengths are metres, and y points down.
BEGIN {
    width = 400; height = 300; focal = 380; distance = 1.7; tilt = 0.5; table_y = 0.25
    ball(0, 0.1, 0.25, 240, 90, 70)
    ball(-0.45, -0.15, 0.16, 70, 150, 250)
    ball(0.42, -0.22, 0.13, 250, 205, 60)
    printf "defaults: {intrinsics: [%g, %g, %g, %g]}\ncameras:\n",
           focal, focal, width / 2, height / 2 > "rig.yaml"
    for (camera = 0; camera < 3; camera++) {
        place_camera((camera - 1) * 1.1)
        describe_camera(camera)
        photograph("depth" camera ".pgm", "color" camera ".ppm")
    }
}

function ball(x, z, size, r, g, b) {
    balls++
    ball_x[balls] = x; ball_y[balls] = table_y - size; ball_z[balls] = z; radius[balls] = size
    ball_r[balls] = r; ball_g[balls] = g; ball_b[balls] = b
}

# The camera's axes (right, down, forward) and its eye. It looks at the origin.
function place_camera(turn) {
    rx = cos(turn); ry = 0; rz = -sin(turn)
    dx = -sin(tilt) * sin(turn); dy = cos(tilt); dz = -sin(tilt) * cos(turn)
    fx = cos(tilt) * sin(turn); fy = sin(tilt); fz = cos(tilt) * cos(turn)
    ex = -distance * fx; ey = -distance * fy; ez = -distance * fz
}

function describe_camera(camera,    row) {
    row = "[%f, %f, %f, %f], "
    printf "  - depth: depth%d.pgm\n    color: color%d.ppm\n", camera, camera > "rig.yaml"
    printf "    camera_to_world: [" row row row "[0, 0, 0, 1]]\n",
           rx, dx, fx, ex, ry, dy, fy, ey, rz, dz, fz, ez > "rig.yaml"
}

function photograph(depth_file, color_file,    column, row, u, v, i) {
    print "P2", width, height, 65535 > depth_file
    print "P3", width, height, 255 > color_file
    for (row = 0; row < height; row++) for (column = 0; column < width; column++) {
        u = (column - width / 2) / focal; v = (row - height / 2) / focal
        ray_x = u * rx + v * dx + fx; ray_y = u * ry + v * dy + fy; ray_z = u * rz + v * dz + fz
        depth = red = green = blue = 0
        hit_table()
        for (i = 1; i <= balls; i++)
            hit_ball(i)
        print int(1000 * depth + 0.5) > depth_file
        print int(red), int(green), int(blue) > color_file
    }
}

function hit_table(    t, x, z) {
    t = (table_y - ey) / ray_y; x = ex + t * ray_x; z = ez + t * ray_z
    if (t > 0 && x * x + z * z < 0.64) {
        depth = t
        red = green = blue = (int(5 * x + 10) + int(5 * z + 10)) % 2 ? 225 : 120
    }
}

function hit_ball(i,    x, y, z, a, b, square, t, light) {
    x = ex - ball_x[i]; y = ey - ball_y[i]; z = ez - ball_z[i]
    a = ray_x ^ 2 + ray_y ^ 2 + ray_z ^ 2; b = x * ray_x + y * ray_y + z * ray_z
    square = b * b - a * (x * x + y * y + z * z - radius[i] ^ 2)
    if (square < 0)
        return
    t = (-b - sqrt(square)) / a
    if (depth == 0 || t < depth) {
        depth = t
        light = 0.6 - 0.4 * (y + t * ray_y) / radius[i]
        red = light * ball_r[i]; green = light * ball_g[i]; blue = light * ball_b[i]
    }
}
