"""One reader a format. `known.py` lists them."""
