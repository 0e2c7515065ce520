"""Renders a conversation through its template, and loses none of it."""
