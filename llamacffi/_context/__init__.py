"""Contexts: the scheduler, the jobs that it runs, and the handles that users hold on them."""
