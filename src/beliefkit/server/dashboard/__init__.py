"""The researcher's dashboard: progress, beliefs, respondents, outcomes, payments and downloads, behind a login."""

from beliefkit.server.dashboard.routes import dashboard_routes

__all__ = ["dashboard_routes"]
