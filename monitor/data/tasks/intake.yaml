name: intake
description: The author took the medicine that the post names, or may have.
classes: [intake, possible_intake, none]
concepts:
  person: people
  drug: drugs
starter: intake
health: true
