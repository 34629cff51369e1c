"""The study where no senses are given: it finds them."""
