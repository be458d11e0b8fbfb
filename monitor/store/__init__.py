"""The state folder's SQLite database: its tables and their migrations, and the alerts that it keeps."""
