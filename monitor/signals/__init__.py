"""From judged posts to counts, and from counts to outbreak signals and trends.

Times are Unix seconds. Days and minutes are numbered from 1970, in UTC.
"""
