"""Cleaning up rushes (Bai et al.): junk and retakes out, and a summary to a budget."""
