"""The Wii Remote (RVL-CNT-01 and -TR) and its Nunchuk."""
