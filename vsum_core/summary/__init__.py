"""Choosing moments: the six rewards of Mensink et al., and their exact optimum."""
