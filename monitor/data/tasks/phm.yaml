name: phm
description: A particular person has, or had, the disease that the post names.
classes: [health_mention, none]
concepts:
  person: people
  disease: diseases
starter: phm
health: true
