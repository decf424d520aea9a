"""The JavaScript client as an npm package, with types for the installed games."""
