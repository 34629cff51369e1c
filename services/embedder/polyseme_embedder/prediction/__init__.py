"""The passes that read a model's output head. ``kinds`` names them."""
