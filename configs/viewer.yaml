# To change a setting, put its key in a viewer.yaml of your own; `vrviz doctor` names the folder.

display: window     # or side-by-side, anaglyph, walls or openxr
monitor: null       # which one to open on, counted from 1; null leaves it to the desktop
size: [1440, 860]   # the window, in pixels before scaling
fullscreen: false
scale: null         # 2 for a high-density screen; null asks the system
quality: null       # fast, good or best; null chooses from the renderer
font: null          # a TTF or OTF file, tried before the bundled fonts
pace: 0.9           # seconds between two iterations while playing
animation: 0.35     # seconds that a change takes; 0 for none
volume: 0.5         # of the sound cues; 0 for silence

stereo:               # for side-by-side and anaglyph
  convergence: null   # scene metres from the eyes to the screen's plane; null follows the camera
  eye-distance: null  # scene metres; null is a thirtieth of the convergence
  swap: false         # right eye first, for crossed viewing or glasses the other way round
  squeezed: true      # each half is stretched to the whole screen, as a 3D television does

walls: powerwall      # or room, or a YAML file like theirs in configs/displays
