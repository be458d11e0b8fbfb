"""How the shipped starters are made: a teacher, the student that learns from it, and their files."""
