# docker build -f deploy/Dockerfile -t dinecast .
# docker run -d --restart on-failure:5 --env-file .env -v dinecast:/home/dinecast dinecast
FROM python:3.11-slim

RUN apt-get update && apt-get install -y --no-install-recommends libgomp1 && rm -rf /var/lib/apt/lists/*
COPY pyproject.toml requirements.lock README.md /src/
COPY bot /src/bot
COPY core /src/core
COPY migrations /src/migrations
RUN pip install --no-cache-dir --extra-index-url https://download.pytorch.org/whl/cpu \
    --constraint /src/requirements.lock /src && rm -r /src

RUN useradd --create-home dinecast
USER dinecast
WORKDIR /home/dinecast
ENTRYPOINT ["dinecast"]
CMD ["run"]
