"""Where a sheet's table is, and which field each column holds."""
