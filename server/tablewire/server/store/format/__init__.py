"""What the bytes in a log row mean, which is the same in both stores and in an export."""
