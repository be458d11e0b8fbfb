"""The post record, and how each network's messages and users' files become one."""
