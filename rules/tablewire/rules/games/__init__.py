"""The games that come with Tablewire. Each uses only the public kit."""
