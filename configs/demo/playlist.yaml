# The exhibit that `vrviz demo` runs. A playlist of your own is laid over this one key by key, so
# it holds only what differs; `tour` and `games` are replaced whole. See docs/exhibit.md.

viewer:                   # any key of viewer.yaml, such as display, monitor, quality or volume
  animation: 0.7
shot-seconds: 6           # how long a caption stays
idle-seconds: 45          # without a visitor, until the tour resumes
countdown-seconds: 10     # the last of those, which are counted down on screen
hang-seconds: 4           # without a frame, until the viewer is restarted
operator-key: ctrl+alt+o  # ctrl+alt, or ctrl+alt+shift, and a letter or digit
frames-per-second: 30     # of --record

tour:
  - file: zoo
    nouns: [animals, traits]
    settings: {measure: coverage}
    shots: [table, rivals, concept, concept, rule, exception, fill, fewest]
    names: &traits
      legs=0: no legs
      legs=2: two legs
      legs=4: four legs
      legs=5: five legs
      legs=6: six legs
      legs=8: eight legs
      type=amphibian: amphibian
      type=bird: bird
      type=fish: fish
      type=insect: insect
      type=invertebrate: invertebrate
      type=mammal: mammal
      type=reptile: reptile
      catsize: large
    words: &having
      hair: have hair
      feathers: have feathers
      eggs: lay eggs
      milk: give milk
      airborne: fly
      aquatic: live in water
      predator: hunt
      toothed: have teeth
      backbone: have a backbone
      breathes: breathe air
      venomous: are venomous
      fins: have fins
      tail: have a tail
      domestic: live with people
      large: are at least as big as a cat
      no legs: have no legs
      two legs: have two legs
      four legs: have four legs
      five legs: have five legs
      six legs: have six legs
      eight legs: have eight legs
      amphibian: are amphibians
      bird: are birds
      fish: are fish
      insect: are insects
      invertebrate: are invertebrates
      mammal: are mammals
      reptile: are reptiles
    captions:
      concept:
        - "These {count} animals all {traits}"
        - "{members}"
      more-traits: "share {more} more {more|trait|traits}"
      rule:
        - "{count} animals {premise}, and all of them {conclusion}"
        - "Each bar is a rule that the data hold. The taller the bar, the surer the rule."
      exception:
        - "{count} animals {premise}, but only {kept} of them {conclusion}"
        - "The {broken|exception|exceptions}: {exceptions}"

  - file: nations
    title: Nations in the Cold War
    nouns: [nations, kinds of relation, nations]
    settings: {min-density: 0.6, min-objects: 3, min-attributes: 3, min-conditions: 3, merge: 0.5}
    shots: [map, tricluster, tricluster]
    names:
      brazil: Brazil
      burma: Burma
      china: China
      cuba: Cuba
      egypt: Egypt
      india: India
      indonesia: Indonesia
      israel: Israel
      jordan: Jordan
      netherlands: Netherlands
      poland: Poland
      uk: UK
      usa: USA
      ussr: USSR
    words: {Netherlands: the Netherlands, UK: the UK, USA: the USA, USSR: the USSR}
    captions:
      map:
        - "{total} nations, {facts} ties between them. Who acts alike?"
        - "The floor maps {clusters} groups. The darker a square, the more of them meet there."
      tricluster:
        - "{members} stand alike towards {conditions}"
        - "In {kinds} kinds of relation: {present} of the {possible} possible ties are there."

  - file: votes
    title: The US House of Representatives, 1984
    nouns: [representatives, positions]
    settings: {measure: coverage}
    shots: [table, concept, concept, exception, fill]
    words:
      democrat: are Democrats
      republican: are Republicans
      handicapped infants=yes: backed the bill on handicapped infants
      handicapped infants=no: opposed the bill on handicapped infants
      water project=yes: backed cost sharing for water projects
      water project=no: opposed cost sharing for water projects
      budget resolution=yes: backed the budget
      budget resolution=no: opposed the budget
      physician fee freeze=yes: backed freezing doctors’ fees
      physician fee freeze=no: opposed freezing doctors’ fees
      El Salvador aid=yes: backed aid to El Salvador
      El Salvador aid=no: opposed aid to El Salvador
      religion in schools=yes: backed religious groups in schools
      religion in schools=no: opposed religious groups in schools
      anti-satellite ban=yes: backed the anti-satellite test ban
      anti-satellite ban=no: opposed the anti-satellite test ban
      Contra aid=yes: voted yes on Contra aid
      Contra aid=no: voted no on Contra aid
      MX missile=yes: voted yes on the MX missile
      MX missile=no: voted no on the MX missile
      immigration=yes: voted yes on immigration
      immigration=no: voted no on immigration
      synfuels cutback=yes: backed cuts to synthetic fuels
      synfuels cutback=no: opposed cuts to synthetic fuels
      education spending=yes: voted yes on education spending
      education spending=no: voted no on education spending
      Superfund right to sue=yes: voted yes on the Superfund right to sue
      Superfund right to sue=no: voted no on the Superfund right to sue
      crime=yes: voted yes on crime
      crime=no: voted no on crime
      duty-free exports=yes: voted yes on duty-free exports
      duty-free exports=no: voted no on duty-free exports
      South Africa export act=yes: voted yes on the South Africa export act
      South Africa export act=no: voted no on the South Africa export act
    captions:
      table:
        - "{total} politicians, and how each one voted"
        - "Every row of the floor is one person. Can you see the two camps?"
      concept:
        - "{count} of the {total} think alike"
        - "They {traits}."
      more-traits: "have {more} more in common"
      exception:
        - "One fact gives away another, {kept} times out of {count}"
        - "{count} {premise}, and {kept} of them {conclusion}."

  - file: folksonomy
    title: A made-up bookmarking site
    nouns: [users, tags, pages]
    settings: {min-density: 0.6, min-objects: 3, min-attributes: 3, min-conditions: 3, merge: 0.5}
    shots: [tricluster, recommend]
    captions:
      tricluster:
        - "{count} users share a passion: {traits}"
        - "They put the same tags on the same {places} pages, {present} times out of {possible}."
      recommend:
        - "Would {user} like “{suggestion}”?"
        - "They have never used that tag, but a group with similar tastes has."

# What visitors play, in turn. Keep each small: a passer-by stays for about ten cones.
games:
  - file: zoo
    title: Nine animals
    nouns: [animals, traits]
    settings: {measure: coverage}
    only:
      - [elephant, flamingo, fruitbat, gorilla, ostrich, platypus, swan, tuna, wolf]
      - [feathers, eggs, milk, airborne, aquatic, predator, legs=2, legs=4, tail]
    names: *traits
    words: *having
    captions:
      choice: "{members}: {count|animals like it|they} {traits}"
      more-traits: "share {more} more"

# {name} is filled from the data; {name|one|many} chooses a word by whether it is 1. A pair is a
# headline and the line below it. An entry's own `captions` go before these.
captions:
  table:
    - "{total} {objects}, {width} {attributes}, {facts} facts"
    - "Each row of the floor is one of the {objects}. Each lit square is a fact about it."
  rivals:
    - "Every cone is a group with something in common"
    - "{cones} compete for this turn. Each lights the facts that it would explain."
  concept:
    - "{count} of the {total} {objects} share {traits}"
    - "{members}"
  rule:
    - "All {count} {objects} with {premise} have {conclusion} too"
    - "Each bar is a rule that the data hold. The taller the bar, the surer the rule."
  exception:
    - "Of the {count} {objects} with {premise}, {kept} have {conclusion}"
    - "The {broken|exception|exceptions}: {exceptions}"
  fill:
    - "{cones} {cones|cone explains|cones explain} {share} of the {facts} facts"
    - "Taking the gold cone every time is quick. Is it the best way?"
  fewest:
    - "With foresight, {best} {best|cone is|cones are} enough"
    - "The machine has proved that it cannot be done with fewer than {bound}."
  map:
    - "{facts} facts about {total} {objects} fall into {clusters} {clusters|group|groups}"
    - "The darker a square of the floor, the more groups meet there."
  tricluster:
    - "{members} go with {traits}"
    - "Together with {conditions}: {present} of the {possible} combinations are in the data."
  recommend:
    - "A suggestion for {user}: {suggestion}"
    - "It is missing from that row, but a group that resembles it has it."
  waiting: ["Getting ready…", "The very first start takes about a minute."]
  closed: ["Back soon", "Nothing in the playlist can be shown just now."]
  invitation: "Press any button to play"
  # How lists are joined and cut short.
  comma: ", "
  and: " and "
  more: "{more} more"
  more-traits: "{more} more"

  goal: "Cover the floor with as few cones as you can"
  choice: "{members}: {traits}"
  lost: "You used {cones} cones. The machine needs only {best}."
  tied: "Perfect! {cones} {cones|cone|cones}, just as few as the machine."
  won: "You beat the machine: {cones} against its {best}!"
  outcome: "{accept} shows how the machine does it."
  answer: "The machine’s way: {best} {best|cone|cones}"
  again: "{accept} starts a new game."
  countdown: "Still there? The tour resumes in {seconds}"
  you: You
  machine: Machine
  take: Take it
  undo: Undo
  restart: Start again
  reveal: Show the machine’s way
  replay: Play again

# Three steps for each device. {left}, {right}, {select}, {accept} and {back} name its controls.
prompts:
  keyboard:
    - "Choose a cone with {left} and {right}"
    - "Take it with {accept}"
    - &last "Cover every blue square. {back} undoes."
  mouse:
    - "Point at a cone to light its squares"
    - "Click to take it"
    - "Cover every blue square. A right click undoes."
  wiimote:
    - "Point at a cone, or use the arrows"
    - "Press {select} to take it"
    - *last
  gamepad:
    - "Choose a cone with the arrows"
    - "Press {select} to take it"
    - *last
  glove:
    - "{right} for the next cone"
    - "{accept} takes it"
    - *last
  spacemouse:
    - "Lean the cap to choose a cone"
    - "{select} takes it"
    - *last
  controller:
    - "Point at a cone to light its squares"
    - "Pull the trigger to take it"
    - *last
  hand:
    - "Point at a cone to light its squares"
    - "{select} to take it"
    - *last
