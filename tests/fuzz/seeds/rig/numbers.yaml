cameras:
  - intrinsics: &k {fx: 525, fy: 525, cx: 319.5, cy: 239.5, width: 640, height: 480}
    color_intrinsics: *k
    color_distortion: [0.1, 0, 0, 0]
    color_to_depth: {translation: [0.1, 0, 0], quaternion_xyzw: [0, 0, 0.6, 0.8]}
    min_depth: 0.2
    max_depth: 4
