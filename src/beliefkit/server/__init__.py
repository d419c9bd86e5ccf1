"""beliefkit's own web server: the respondents' pages and API, and the researcher's dashboard."""
