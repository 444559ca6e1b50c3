# One flat wall of 4.8 × 2.7 m, watched from 4 m away.
# Metres, from the floor under the audience: x to the right, y forwards, z up.

eye: [0, 0, 1.6]
walls:
  front:
    lower-left: [-2.4, 4, 0.3]
    lower-right: [2.4, 4, 0.3]
    upper-left: [-2.4, 4, 3.0]
