"""Extraction with a model that is twice as large as the memory allowed."""
