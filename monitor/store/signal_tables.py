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
# An `area` is a number of signals/areas.py. `signal_areas` has a term's day by area, and under the term ''
# that of the whole task. What is `private` was counted in aggregate mode. `signal_reactions` has a row for
# each reaction of a report, which is an `original` unless it is a copy, and the `first` of its author or not.
_AREAS_AND_REACTIONS = """
CREATE TABLE signal_hours (hour INTEGER PRIMARY KEY, sketch BLOB NOT NULL);
ALTER TABLE signal_traffic ADD COLUMN crowd BLOB;
ALTER TABLE signal_days ADD COLUMN doubts REAL NOT NULL DEFAULT 0;
DROP INDEX signal_days_by_day;
CREATE INDEX signal_days_by_day ON signal_days (day, task, term, reports, mentions, doubts);
ALTER TABLE signal_reports ADD COLUMN area INTEGER NOT NULL DEFAULT 0;
ALTER TABLE signal_reports ADD COLUMN main INTEGER NOT NULL DEFAULT 1;
ALTER TABLE signal_reports ADD COLUMN private INTEGER NOT NULL DEFAULT 0;
ALTER TABLE signal_reports ADD COLUMN spot BLOB;
DROP INDEX signal_reports_by_term;
CREATE INDEX signal_reports_by_term ON signal_reports (task, term, at, counted, area, main, private);
CREATE TABLE signal_areas (
    day INTEGER, task TEXT, term TEXT, private INTEGER NOT NULL, weight REAL NOT NULL, counts BLOB NOT NULL,
    PRIMARY KEY (day, task, term)
);
CREATE INDEX signal_areas_weights ON signal_areas (day, weight) WHERE term = '';
ALTER TABLE signals ADD COLUMN area INTEGER NOT NULL DEFAULT 0;
CREATE TABLE signal_reactions (
    id BLOB PRIMARY KEY, task TEXT NOT NULL, drug TEXT NOT NULL, reaction TEXT NOT NULL, at REAL NOT NULL,
    author BLOB, mark BLOB, alert TEXT, private INTEGER NOT NULL, stored_at REAL,
    original INTEGER NOT NULL DEFAULT 0, first INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX signal_reactions_by_pair ON signal_reactions (task, drug, reaction, at, first);
CREATE INDEX signal_reactions_by_time ON signal_reactions (at);
CREATE INDEX signal_reactions_by_age ON signal_reactions (stored_at) WHERE stored_at IS NOT NULL;
CREATE TABLE signal_pairs (
    task TEXT, drug TEXT, reaction TEXT, reports INTEGER NOT NULL DEFAULT 0,
    authors INTEGER NOT NULL DEFAULT 0, private INTEGER NOT NULL DEFAULT 0, changed REAL,
    unchecked INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (task, drug, reaction)
) WITHOUT ROWID;
CREATE INDEX signal_pairs_changed ON signal_pairs (changed) WHERE changed IS NOT NULL;
CREATE INDEX signal_pairs_unchecked ON signal_pairs (task) WHERE unchecked"""

SIGNAL_STEPS = [_RELEASE_1, _AREAS_AND_REACTIONS]
