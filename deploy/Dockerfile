# A hub. Build it from the repository's root: docker build -f deploy/Dockerfile -t agent-memory-hub .
FROM python:3.12-slim

WORKDIR /source
COPY pyproject.toml README.md LICENSE ./
COPY agent_memory_blocks agent_memory_blocks
COPY guidance guidance
COPY commands commands
RUN pip install --no-cache-dir ".[hub]" && useradd --create-home hub

USER hub
WORKDIR /home/hub
# The model is downloaded now, so that a running hub needs no way out to the internet.
RUN agent-memory reindex

EXPOSE 7435
HEALTHCHECK CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:7435/readyz')"]
CMD ["agent-memory", "hub", "serve", "--host", "0.0.0.0"]
