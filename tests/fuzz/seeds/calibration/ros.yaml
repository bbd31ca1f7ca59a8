image_width: 640
image_height: 480
camera_matrix:
  rows: 3
  cols: 3
  data: [525, 0, 319.5, 0, 525, 239.5, 0, 0, 1]
distortion_model: plumb_bob
D: [0.1, -0.2, 0.01, 0]
---
