"""The plain HTTP routes, and the files that they serve."""
