"""The images and audio in messages."""
