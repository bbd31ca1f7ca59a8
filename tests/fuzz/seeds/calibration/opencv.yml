%YAML:1.0
---
fisheye_model: 0
K:
	- [525, 0, 319.5]
	- [0, 525, 239.5]
	- [0, 0, 1]
dist_coeffs: !!opencv-matrix
	dt: d
	data: [0.1, 0., 0., 0., 0., 0., 0., 0., 0., 0., 0., 0.]
