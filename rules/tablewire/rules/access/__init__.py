"""What each seat may do, and what it is shown."""
