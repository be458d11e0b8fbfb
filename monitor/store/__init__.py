"""The state folder's SQLite database: its tables, and its alerts with their stories and triage."""
