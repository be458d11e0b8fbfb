"""The tables. A released step never changes: a later release appends one to `MIGRATIONS`."""

from monitor.store.signal_tables import SIGNAL_STEPS

RAISED = "raised (id TEXT PRIMARY KEY, digest INTEGER, at REAL NOT NULL) WITHOUT ROWID"
_ALERTS = """CREATE TABLE alerts (
    cursor INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, task TEXT NOT NULL,
    post_key TEXT NOT NULL, author TEXT, source TEXT, at REAL NOT NULL, posted_at REAL NOT NULL,
    terms TEXT NOT NULL, folded_text TEXT NOT NULL, alert BLOB NOT NULL
);
CREATE INDEX alerts_by_post ON alerts (post_key);
CREATE INDEX alerts_by_author ON alerts (author);
CREATE INDEX alerts_by_age ON alerts (at);
CREATE INDEX alerts_by_task ON alerts (task)"""
# A listing with no story is of an alert that an earlier release stored, and is yet to be filled in.
# In `triage`, a decision with no status has been undone.
_LISTINGS = """CREATE TABLE listings (
    cursor INTEGER PRIMARY KEY REFERENCES alerts ON DELETE CASCADE, b0, b1, b2, b3, b4, b5, b6, b7,
    posted_at REAL, serious INTEGER, tolls INTEGER, status TEXT NOT NULL DEFAULT 'new', task TEXT, story TEXT
);
INSERT INTO listings (cursor) SELECT cursor FROM alerts;
CREATE INDEX listings_by_story ON listings (story, posted_at, status, tolls);
CREATE INDEX listings_by_status ON listings (status, serious, task);
CREATE INDEX listings_urgent ON listings (cursor) WHERE serious AND status IN ('new', 'escalated');
CREATE TABLE phrases (cursor INTEGER PRIMARY KEY REFERENCES alerts ON DELETE CASCADE, p0, p1, p2, p3);
CREATE INDEX phrases_0 ON phrases (p0);
CREATE INDEX phrases_1 ON phrases (p1);
CREATE INDEX phrases_2 ON phrases (p2);
CREATE INDEX phrases_3 ON phrases (p3);
CREATE TABLE triage (
    subject TEXT, id TEXT, task TEXT NOT NULL, status TEXT, note TEXT NOT NULL, name TEXT NOT NULL,
    at REAL NOT NULL, PRIMARY KEY (subject, id)
)"""
_LANGUAGES = "ALTER TABLE listings ADD COLUMN language TEXT NOT NULL DEFAULT 'en'"
_LABELS = """CREATE TABLE labels (
    key TEXT NOT NULL, task TEXT NOT NULL, post_key TEXT NOT NULL, author TEXT, source TEXT,
    digest TEXT NOT NULL, message BLOB NOT NULL, PRIMARY KEY (key, task, digest)
);
CREATE INDEX labels_post ON labels (post_key);
CREATE INDEX labels_author ON labels (author);
CREATE INDEX labels_text ON labels (task, digest)"""
_LETTER_SUBJECTS = """CREATE TABLE letter_subjects (
    id TEXT PRIMARY KEY, at REAL NOT NULL, post_key TEXT, author TEXT, source TEXT
);
CREATE INDEX letters_by_post ON letter_subjects (post_key);
CREATE INDEX letters_by_author ON letter_subjects (author)"""
_MISSES = """CREATE TABLE surveys (
    id TEXT PRIMARY KEY, task TEXT NOT NULL, at REAL NOT NULL,
    posts INTEGER NOT NULL, sampled INTEGER NOT NULL, found REAL NOT NULL
);
CREATE INDEX surveys_age ON surveys (at);
CREATE TABLE misses (
    survey TEXT NOT NULL, task TEXT NOT NULL, at REAL NOT NULL, post_key TEXT, author TEXT, source TEXT,
    miss BLOB NOT NULL
);
CREATE INDEX misses_post ON misses (post_key);
CREATE INDEX misses_author ON misses (author)"""
_NOTICES = """CREATE TABLE notices (
    subject TEXT, source TEXT, edited INTEGER, at REAL NOT NULL, notice BLOB NOT NULL,
    PRIMARY KEY (subject, source, edited)
);
CREATE INDEX notices_by_age ON notices (at)"""
_OUTBOX = """CREATE TABLE outbox (name TEXT PRIMARY KEY, at REAL NOT NULL, record BLOB);
CREATE INDEX outbox_unsent ON outbox (at) WHERE record IS NOT NULL"""
# An outside teacher's labels, with no text; and how many posts it was sent on each day.
_OUTSIDE = """CREATE TABLE outside_labels (
    task TEXT, digest TEXT, teacher TEXT NOT NULL, label TEXT,
    post_key TEXT NOT NULL, author TEXT, source TEXT, at REAL NOT NULL, PRIMARY KEY (task, digest)
);
CREATE INDEX outside_labels_post ON outside_labels (post_key);
CREATE INDEX outside_labels_author ON outside_labels (author);
CREATE TABLE outside_budget (task TEXT, day TEXT, posts INTEGER NOT NULL, PRIMARY KEY (task, day))"""
_POOL = """CREATE TABLE pool (
    task TEXT NOT NULL, post_key TEXT NOT NULL, author TEXT, source TEXT,
    id TEXT NOT NULL, text TEXT NOT NULL, wording TEXT NOT NULL, fingerprint BLOB, at REAL NOT NULL
);
CREATE INDEX pool_post ON pool (post_key);
CREATE INDEX pool_author ON pool (author);
CREATE INDEX pool_age ON pool (task, at)"""
_POSITIONS = """CREATE TABLE positions (
    follower TEXT, topic TEXT, partition INTEGER, next INTEGER NOT NULL,
    PRIMARY KEY (follower, topic, partition)
)"""

# The steps of each group of tables, in order. A step is SQL statements, split at `;`.
MIGRATIONS: dict[str, list[str]] = {
    "alerts": [_ALERTS, _LISTINGS, _LANGUAGES],
    "cursors": ["CREATE TABLE cursors (source TEXT PRIMARY KEY, cursor TEXT NOT NULL)"],
    "dead_letters": [
        "CREATE TABLE dead_letters (id TEXT PRIMARY KEY, at REAL NOT NULL, letter BLOB NOT NULL)"
    ],
    "labels": [_LABELS],
    "letter_subjects": [_LETTER_SUBJECTS],
    "misses": [_MISSES],
    "notices": [_NOTICES],
    "outbox": [_OUTBOX],
    "outside": [_OUTSIDE],
    "pool": [_POOL],
    "positions": [_POSITIONS],
    # The first release passed over labels and models that it could not use, so they are read once more.
    # As a group of its own, this does not keep that release from opening the folder again.
    "rereading": ["DELETE FROM positions WHERE follower IN ('labels', 'models')"],
    "raised": [f"CREATE TABLE {RAISED}"],
    "signals": SIGNAL_STEPS,
}
"""The database is `state.sqlite` in the state folder. Each group of its tables has a version of its own,
which is the number of steps that made it. Opening the folder brings the tables up to date. A release refuses
tables of a later version than it knows.
"""
