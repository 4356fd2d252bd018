"""Gestures of a bare hand: held shapes, finger motions and paths, from 21 joints."""
