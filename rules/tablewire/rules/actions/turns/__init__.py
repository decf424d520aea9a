"""Initiative, and passing the turn."""
