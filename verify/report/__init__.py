"""Results as terminal text, HTML, Markdown and figures."""
