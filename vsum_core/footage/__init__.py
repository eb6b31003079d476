"""What is in the picture: shots, motion, quality and interest."""
