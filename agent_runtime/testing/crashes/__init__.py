"""`crash_test`. Read campaign.py first: it is the side of the caller, and child.py that of the app."""
