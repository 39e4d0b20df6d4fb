# The HTTP service. See docs/service.md.
FROM python:3.12-slim
RUN --mount=target=/source pip install --no-cache-dir '/source[serve]'
RUN useradd --create-home genre
USER genre
WORKDIR /home/genre
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health')"]
ENTRYPOINT ["genre-rerank", "serve", "--host", "0.0.0.0"]
