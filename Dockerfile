FROM python:3.13-slim AS build
WORKDIR /source
COPY requirements.txt ./
RUN python -m venv /opt/stacktriage && /opt/stacktriage/bin/pip install --no-cache-dir -r requirements.txt
COPY pyproject.toml README.md LICENSE ./
COPY config config
COPY bot bot
RUN /opt/stacktriage/bin/pip install --no-cache-dir --no-deps .

FROM python:3.13-slim
RUN useradd --no-log-init --uid 10001 stacktriage && install -d -o stacktriage /data
COPY --from=build /opt/stacktriage /opt/stacktriage
ENV PATH=/opt/stacktriage/bin:$PATH HOST=0.0.0.0 PORT=8080 PYTHONUNBUFFERED=1
USER 10001
# Holds .env, and the SQLite database if DATABASE_URL is not set.
WORKDIR /data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --start-period=30s --timeout=10s CMD ["python", "-c", "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['PORT'])); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["stacktriage"]
CMD ["serve"]
