"""Sudachi's tokens for a corpus: its dictionary, searched by compiled code in whole arrays.

`lexicon` maps the data, `lattice` lists a sentence's possible words, and `search` picks among them.
`reader` then asks Sudachi what each distinct piece of the result becomes.
"""
