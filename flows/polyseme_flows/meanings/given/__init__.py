"""The study where the senses are given."""
