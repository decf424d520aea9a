"""A reader for each kind of file. Each gives a `Roster`, and knows nothing of any room."""
