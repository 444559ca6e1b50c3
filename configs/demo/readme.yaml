# The short film in the README:
#   vrviz demo configs/demo/readme.yaml --record docs/images/tour.gif --force

viewer: {size: [640, 360], quality: fast, animation: 0.5}
frames-per-second: 8
shot-seconds: 1.9

tour:
  - file: zoo
    nouns: [animals, traits]
    settings: {measure: coverage}
    shots: [concept, exception, fill]
    names: {type=mammal: mammal}
    words: {milk: give milk, hair: have hair, mammal: are mammals}
    captions:
      concept: ["These {count} animals all {traits}", "{members}"]
      more-traits: "share {more} more traits"
      exception:
        - "{count} animals {premise}, but only {kept} of them {conclusion}"
        - "The exceptions: {exceptions}"
  - file: folksonomy
    title: A made-up bookmarking site
    settings: {min-density: 0.6, min-objects: 3, min-attributes: 3, min-conditions: 3}
    shots: [tricluster]
    captions:
      tricluster:
        - "{count} users share a passion: {traits}"
        - "They put the same tags on the same {places} pages, {present} times out of {possible}."
