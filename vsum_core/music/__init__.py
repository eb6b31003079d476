"""What an editor hears in a song: beats, bars, sections, drops, accents and loudness."""
