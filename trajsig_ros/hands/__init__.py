"""Bare hands: finding, following and measuring them with MediaPipe's two hand models."""
