"""Find out, in exact arithmetic, whether the truth is the best report under a rule."""
