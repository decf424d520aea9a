"""A room while it is in memory. `room.Room` joins the pieces."""
