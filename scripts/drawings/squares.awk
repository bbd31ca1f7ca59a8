# Prints a PPM of coloured squares, whose straight edges show what an operation does.
BEGIN {
    width = 480; height = 360; print "P3", width, height, 255
    for (y = 0; y < height; y++) for (x = 0; x < width; x++) {
        light = (int(x / 40) + int(y / 40)) % 2 ? 1 : 0.2
        print int(light * (40 + 215 * x / width)), int(light * (230 - 150 * y / height)),
              int(light * (255 - 170 * x / width))
    }
}
