"""Trains the junk classifiers: the SVM for colour bars and flat frames, and the head for clapperboards."""
