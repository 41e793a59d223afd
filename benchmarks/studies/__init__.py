"""The simulations that chapters 10 and 11 report. Every seed is fixed in its script."""
