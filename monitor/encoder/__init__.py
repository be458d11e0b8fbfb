"""Texts and spans to vectors."""
