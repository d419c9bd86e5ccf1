"""Read what ODK Central, KoboToolbox and SurveyCTO export."""
