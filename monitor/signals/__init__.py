"""Counts to outbreak signals. Times are Unix seconds; days and minutes are numbered from 1970, in UTC."""
