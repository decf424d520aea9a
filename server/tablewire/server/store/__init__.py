"""Where rooms are kept. A store knows no game: it keeps JSON as bytes."""
