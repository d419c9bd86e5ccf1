# beliefkit's server. docs/deployment.md says how to run it, and how far it has been tried.
FROM python:3.11-slim

COPY pyproject.toml constraints.txt README.md LICENSE /source/
COPY src /source/src
RUN pip install --no-cache-dir --constraint /source/constraints.txt "/source[postgresql]"
RUN useradd --create-home --uid 1000 beliefkit && install --directory --owner beliefkit /study

# Mount the study's folder here. Without BELIEFKIT_DB, the database is a SQLite file in it.
VOLUME /study
WORKDIR /study
USER beliefkit

EXPOSE 8000
HEALTHCHECK --start-period=30s CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/health')"]
ENTRYPOINT ["beliefkit"]
CMD ["serve", "study.toml", "--host", "0.0.0.0"]
