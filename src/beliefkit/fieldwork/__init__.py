"""Getting answers into the store, by import or simulation, and out of it as tidy tables."""
