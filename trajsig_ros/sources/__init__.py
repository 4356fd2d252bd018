"""What every source of positions gives: timed observations, their stamps and their frames."""
