name: symptoms
description: A particular person has a symptom now, with or without a disease named.
classes: [symptom_report, none]
concepts:
  person: people
  symptom: symptoms
starter: symptoms
health: true
