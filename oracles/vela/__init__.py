"""The oracle for the Ethos-U targets."""
