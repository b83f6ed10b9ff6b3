FROM python:3.13-slim-trixie

# For backup and restore. The client must be no older than the server in compose.yaml.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends postgresql-client libfribidi0 \
    && rm -rf /var/lib/apt/lists/*

COPY requirements.txt /source/
RUN pip install --no-cache-dir --requirement /source/requirements.txt
COPY . /source/
RUN pip install --no-cache-dir --no-deps /source \
    && useradd --create-home --home-dir /data laureate

USER laureate
WORKDIR /data
VOLUME /data
ENV LAUREATE_DATA_DIR=/data
EXPOSE 8000
ENTRYPOINT ["laureate"]
CMD ["up", "--host", "0.0.0.0"]
