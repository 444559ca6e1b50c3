# An OpenXR headset. To change a key, repeat it in a headset.yaml of your own; `vrviz doctor`
# names the folder.

size: 0.8           # metres in the room to a metre of the scene, which is 8.7 wide
seated: false       # lowers the floor to 1.6 m below the eyes
text-degrees: 1.0   # the height of a line's letters, as an angle
resolution: 1.0     # of each eye's picture, as a share of what the runtime recommends
snap-degrees: 30    # one flick of the stick
hands: auto         # tracked hands: auto (where no controller is held), always or never
haptics: true

# Either trigger selects, the grips hold the world, and the sticks teleport, turn and scroll.
# The buttons are bound as in devices.yaml: left- or right-, then a, b, menu or stick.
controllers:
  press:
    right-a: accept
    right-b: reject
    left-a: back
    left-b: menu
    right-stick: rules
    left-stick: reset
    left-menu: menu
    right-menu: menu
  hold:
    right-menu: accept
    left-menu: back
  move: {}
  dead-zone: 0.3
  curve: 1.0
  hold-seconds: 0.8
  repeat-after: 0.4
  repeat-every: 0.12
