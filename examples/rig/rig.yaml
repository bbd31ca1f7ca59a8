# Three RGB-D cameras around a table. Paths start from this file's folder, and lengths are metres.
# The depth pictures are in millimetres, which needs no depth_unit.
#     warpix cloud rig.yaml --preview view.png --tint -o scene.ply
version: 1

defaults:
  intrinsics: {fx: 640, fy: 640, cx: 639.5, cy: 359.5, width: 1280, height: 720}
  max_depth: 4

cameras:
  # With no pose, this camera's axes are the world's.
  - name: front
    depth: front/depth.png
    color: front/color.png

  - name: left
    depth: left/depth.png
    color: left/color.png
    intrinsics: left.yaml  # as ROS or OpenCV wrote it
    camera_to_world:
      - [ 0, 0, 1, -1.5]
      - [ 0, 1, 0,  0]
      - [-1, 0, 0,  1.5]
      - [ 0, 0, 0,  1]

  # Its colour comes from a second sensor, 15 mm to the left of the depth sensor.
  - name: right
    depth: right/depth.png
    color: right/color.png
    camera_to_world:
      translation: [1.5, 0, 1.5]
      quaternion_xyzw: [0, -0.70710678, 0, 0.70710678]
    color_intrinsics: {fx: 920, fy: 920, cx: 959.5, cy: 539.5, width: 1920, height: 1080}
    depth_to_color:
      translation: [0.015, 0, 0]
