"""What a post states: places, symptoms, reactions to medicines, and tolls."""
