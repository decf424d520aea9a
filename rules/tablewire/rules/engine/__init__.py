"""Loading games, describing them, and applying their actions."""
