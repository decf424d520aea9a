"""The JavaScript client and the table page: ES modules, served as they are."""
