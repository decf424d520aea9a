"""Looking back: a past view, a room's fights, and the recap of one."""
