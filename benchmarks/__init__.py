"""Speed, as ratios within one run. `make bench` runs it all; docs/performance.md explains."""
