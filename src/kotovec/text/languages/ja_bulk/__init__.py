"""Sudachi's tokens for a corpus: its dictionary, searched by compiled code in whole arrays."""
