name: adr
description: A particular person was harmed by the medicine that the post names.
classes: [adverse_reaction, none]
concepts:
  person: people
  drug: drugs
starter: adr
health: true
