"""The tables of counts and signals, step by step. A released step never changes."""

# In `signal_days`, reports from the time `changed` on are yet to be collapsed, and an `unchecked` day is yet
# to be searched for alarms. A report with no `stored_at` has lost its hashes, and keeps its `counted`.
_RELEASE_1 = """
CREATE TABLE signal_minutes (minute INTEGER PRIMARY KEY, sketch BLOB NOT NULL);
CREATE TABLE signal_traffic (day INTEGER PRIMARY KEY, posts BLOB NOT NULL, stored_at REAL NOT NULL);
CREATE TABLE signal_models (
    task TEXT, day INTEGER, model TEXT, first REAL NOT NULL, PRIMARY KEY (task, day, model)
) WITHOUT ROWID;
CREATE TABLE signal_days (
    task TEXT, term TEXT, day INTEGER, mentions REAL NOT NULL, reports INTEGER NOT NULL DEFAULT 0,
    changed REAL, unchecked INTEGER NOT NULL DEFAULT 0, sketch BLOB NOT NULL, PRIMARY KEY (task, term, day)
);
CREATE INDEX signal_days_by_day ON signal_days (day, task, mentions);
CREATE INDEX signal_days_changed ON signal_days (day) WHERE changed IS NOT NULL;
CREATE INDEX signal_days_unchecked ON signal_days (day) WHERE unchecked;
CREATE TABLE signal_reports (
    id BLOB PRIMARY KEY, task TEXT NOT NULL, term TEXT NOT NULL, at REAL NOT NULL, author BLOB, mark BLOB,
    alert TEXT, counted INTEGER NOT NULL, stored_at REAL
);
CREATE INDEX signal_reports_by_term ON signal_reports (task, term, at, counted);
CREATE INDEX signal_reports_by_age ON signal_reports (stored_at) WHERE stored_at IS NOT NULL;
CREATE TABLE signal_alarms (task TEXT, term TEXT, day INTEGER, alarm BLOB NOT NULL);
CREATE INDEX signal_alarms_by_term ON signal_alarms (task, term, day);
CREATE TABLE signals (
    id TEXT PRIMARY KEY, task TEXT NOT NULL, term TEXT NOT NULL, at REAL NOT NULL, signal BLOB NOT NULL,
    stored_at REAL NOT NULL, sent INTEGER NOT NULL
);
CREATE INDEX signals_by_term ON signals (task, term, at);
CREATE INDEX signals_unsent ON signals (at) WHERE NOT sent"""

SIGNAL_STEPS = [_RELEASE_1]
