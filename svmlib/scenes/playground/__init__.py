"""The playground: drag a point, and the margin follows. Begin with `play`."""
