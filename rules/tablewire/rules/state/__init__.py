"""A room's state and events, as frozen values, and who may see a character."""
