"""Run records as text, HTML, Markdown, JUnit and CSV."""
