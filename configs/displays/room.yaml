# Three walls of 3.2 × 2.4 m, lit by three 4:3 projectors that lie side by side on the desktop.
# Metres, from the middle of the floor: x to the right, y forwards, z up.

eye: [0, -0.2, 1.6]
stand: [0, -4.3, 2.3]   # where that eye is in the scene, whose cones stand along y = 0
walls:
  front:
    lower-left: [-1.6, 1.6, 0]
    lower-right: [1.6, 1.6, 0]
    upper-left: [-1.6, 1.6, 2.4]
    viewport: [0.33333, 0, 0.33334, 1]   # left, top, width, height, as shares of the window
  left:
    lower-left: [-1.6, -1.6, 0]
    lower-right: [-1.6, 1.6, 0]
    upper-left: [-1.6, -1.6, 2.4]
    viewport: [0, 0, 0.33333, 1]
  right:
    lower-left: [1.6, 1.6, 0]
    lower-right: [1.6, -1.6, 0]
    upper-left: [1.6, 1.6, 2.4]
    viewport: [0.66667, 0, 0.33333, 1]
# Each panel's top left corner, as shares of its wall. The others stay on the first wall.
panels:
  process: {wall: front, at: [0.13, 0.0]}
  notices: {wall: left, at: [0.3, 0.08]}
  settings: {wall: left, at: [0.75, 0.08]}
  table: {wall: right, at: [0.2, 0.03]}
  details: {wall: right, at: [0.48, 0.03]}
