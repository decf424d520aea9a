"""What a game is written with. `tablewire.rules` exports the public names."""
