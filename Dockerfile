FROM python:3.14-slim

ENV PIP_NO_CACHE_DIR=1 \
    PYTHONUNBUFFERED=1 \
    LABEL_RANKER_DATA_DIR=/data/label-ranker \
    HF_HOME=/data/huggingface

# A new volume takes its owner from this folder.
RUN useradd --uid 10001 --create-home ranker && install -d -o ranker -g ranker -m 700 /data

WORKDIR /src
# Apart, so that a change to the code does not install these again.
COPY requirements.txt ./
RUN pip install --requirement requirements.txt
COPY pyproject.toml README.md ./
COPY model model
COPY backend backend
RUN pip install --no-deps .

USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 9090
# http.client, unlike urllib, ignores the proxy variables that Docker may pass in.
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 9090); c.request('GET', '/health'); assert c.getresponse().status == 200"]
CMD ["label-ranker", "serve", "--host", "0.0.0.0"]
