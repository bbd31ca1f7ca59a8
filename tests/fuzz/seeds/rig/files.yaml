version: 1
defaults:
  intrinsics: camera.json
  depth_unit: 0.001
  distortion: []
cameras:
  - name: left
    depth: a.png
    color: /b.jpg
    camera_to_world: {file: poses.txt, index: 2}
  - {keep_65535: yes, depth_unit: null}
