"""How well rushes are cleaned up, on shoots that are built at random from real material."""
