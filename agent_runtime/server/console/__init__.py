"""The console: pages are made here, and one small script puts them on the screen."""
