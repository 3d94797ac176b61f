"""What a document declares that an operation answers."""
