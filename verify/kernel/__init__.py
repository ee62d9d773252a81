"""The only code that can make a theorem. It imports no search, and no library but python-flint."""
