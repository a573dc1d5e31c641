FROM python:3.13-slim AS build
WORKDIR /source
COPY requirements.txt requirements-build.txt ./
RUN pip install --no-cache-dir --require-hashes -r requirements-build.txt \
    && python -m venv /opt/turnpost \
    && /opt/turnpost/bin/pip install --no-cache-dir --require-hashes -r requirements.txt
COPY pyproject.toml README.md ./
COPY docs docs
COPY migrations migrations
COPY server server
RUN python -m hatchling build --target wheel \
    && /opt/turnpost/bin/pip install --no-cache-dir --no-deps --no-index dist/*.whl

FROM python:3.13-slim
# For names in any script in the mail's picture.
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        fonts-dejavu-core fonts-noto-core fonts-wqy-microhei libfribidi0 \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 10001 --home-dir /data --no-create-home turnpost \
    && install -d -o turnpost -g turnpost -m 700 /data
COPY --from=build /opt/turnpost /opt/turnpost
ENV PATH=/opt/turnpost/bin:$PATH PYTHONUNBUFFERED=1 TURNPOST_DATA_DIR=/data
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=30s \
    CMD ["python", "-c", "import httpx; httpx.get('http://127.0.0.1:8000/healthz', trust_env=False).raise_for_status()"]
CMD ["turnpost", "serve", "--host", "0.0.0.0"]
