"""The kind of pass that replaces a state, and measures what becomes of an answer."""
