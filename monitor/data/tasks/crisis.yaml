name: crisis
description: People were killed, injured, missing or found in a disaster.
classes: [casualty_report, none]
concepts:
  person: people
  hazard: hazards
starter: crisis
health: false
