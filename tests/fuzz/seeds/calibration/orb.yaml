%YAML:1.0
Camera.fx: 40
Camera.fy: 40
Camera.cx: 16
Camera.cy: 12
Camera.k1: 0.1
DepthMapFactor: 5000
depth: {unit: mm, lens: {k1: 0.1}}
