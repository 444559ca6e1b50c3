"""What each action does to the model, whichever device or button it came from."""
