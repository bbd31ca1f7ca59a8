lens: &lens {intrinsics: [5, 5, 3, 2], rectified: true}
cameras:
  - &a {<<: *lens, name: "\ud83d\udcf7", trust_poses: true}
  - <<: [*a, *lens]
    scale_intrinsics: yes
