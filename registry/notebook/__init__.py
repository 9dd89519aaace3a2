"""Tools as HTML, text and forms."""
