"""The kinds of signal: a rise over days, a burst within minutes, and a drug paired with a reaction."""

RISE, BURST, PAIR = KINDS = ("rise", "burst", "pair")
