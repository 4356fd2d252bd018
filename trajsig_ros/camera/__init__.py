"""From camera messages to frames: decoding, pairing, calibration and lifting to 3-D."""
