"""Figures in documentation: what the Markdown, MkDocs and Sphinx extensions share."""
