"""What the overlay shows and when, whatever the toolkit. On Linux this must suit Python 3.9."""
