"""Life in a group: being admitted, screening posts, and acting on decisions."""
