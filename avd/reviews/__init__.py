"""What a reviewer decided, kept under the user's data folder."""
