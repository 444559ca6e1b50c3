# Wiimotes, gloves, gamepads and SpaceMice. To change a key, repeat it in your own devices.yaml
# (`vrviz doctor` prints where); `null` removes a binding. docs/devices.md lists every name.
#
#   press   control: action    at once; on release if the control has a second use
#   hold    control: action    after `hold-seconds`, with a ring that fills
#   move    control: axis      turn, tilt, strafe, rise or advance; -axis reverses it
#
# `b+roll` means roll while B is down. `dead-zone` is the share of an axis's travel that is
# ignored. Above 1, `curve` gives finer control near the centre.

wiimote:
  press:
    a: select
    b: cancel
    plus: accept
    minus: reject
    one: back
    two: area
    home: menu
    left: left
    right: right
    up: up
    down: down
    c: rules
  hold: {}
  move:
    b+roll: turn
    b+pitch: -advance
    stick-x: turn
    stick-y: advance
    z+stick-x: strafe
    z+stick-y: tilt
  dead-zone: 0.15
  curve: 1.5
  hold-seconds: 0.8
  repeat-after: 0.4
  repeat-every: 0.12
  rumble: true
  pointer: auto       # auto, infrared, tilt or none
  sensitivity: 3      # of the camera, 1 to 5
  gain: 1.6           # higher crosses the screen with less movement
  offset: 0.0         # moves the pointer down, in screen heights: try -0.2 for a bar on top
  min-cutoff: 1.0     # hertz; lower is steadier at rest
  beta: 10.0          # higher lags less in fast movement

glove:
  press:
    point: right
    two: left
    pinch: select
    a: select
    b: cancel
    menu: menu
    stick: reset
  hold:
    thumb-up: accept
    fist: reject
    little: back
    open: menu
  move:
    horns: turn
    phone: -turn
    three: advance
    four: -advance
    stick-x: turn
    stick-y: advance
  dead-zone: 0.2
  curve: 1.5
  hold-seconds: 0.8
  repeat-after: 0.7
  repeat-every: 0.45
  # Thumb, index, middle, ring, little.
  postures:
    point: [any, straight, curled, curled, curled]
    two: [any, straight, straight, curled, curled]
    pinch: [bent, bent, straight, straight, straight]
    thumb-up: [straight, curled, curled, curled, curled]
    fist: [bent, curled, curled, curled, curled]
    little: [bent, curled, curled, curled, straight]
    open: [straight, straight, straight, straight, straight]
    horns: [any, straight, curled, curled, straight]
    phone: [straight, curled, curled, curled, straight]
    three: [bent, straight, straight, straight, curled]
    four: [curled, straight, straight, straight, straight]
  # A flat finger reads 0, and one in a fist 1.
  straight: 0.25      # up to this
  bent: 0.5           # from this
  curled: 0.7         # from this
  hysteresis: 0.1     # how much further a finger must go to leave a posture
  settle-seconds: 0.12  # postures passed through faster than this do not count
  speed: 0.5          # of steering by posture

lucidgloves:
  ports: []           # such as [/dev/ttyUSB0] or [COM5]; no other port is ever opened
  baud: 115200
  full-scale: null    # 1023 (Arduino) or 4095 (ESP32); null tells from the readings

gamepad:
  press:
    a: select
    b: cancel
    y: accept
    x: reject
    left-shoulder: back
    right-shoulder: area
    start: menu
    back: help
    left-stick: reset
    right-stick: frame
    left: left
    right: right
    up: up
    down: down
  hold: {}
  move:
    left-x: strafe
    left-y: advance
    right-x: turn
    right-y: tilt
    right-trigger: rise
    left-trigger: -rise
  dead-zone: 0.2
  curve: 1.8
  hold-seconds: 0.8
  repeat-after: 0.4
  repeat-every: 0.12
  rumble: true

spacemouse:
  press:
    left: menu
    right: select
    lean-left: left
    lean-right: right
  hold:
    right: accept
    left: reject
    left+right: back
  move:
    x: strafe
    y: advance
    z: rise
    pitch: tilt
    twist: turn
  dead-zone: 0.1
  curve: 1.5
  hold-seconds: 0.8
  repeat-after: 0.5
  repeat-every: 0.25
