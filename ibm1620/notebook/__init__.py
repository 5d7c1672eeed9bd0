"""What IPython and Pygments load: the `%%sps` cell magic, and the lexer that colours SPS."""
